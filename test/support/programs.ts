// Projects whose client or server is one of the faulty programs in test/fixtures/programs.
import { join } from "node:path";
import { packageRoot } from "../../runner/input/package-root.js";
import { scratch } from "./cli.js";

export function fixtureCommand(name: string, ...words: string[]) {
  return [process.execPath, join(packageRoot, "test", "fixtures", "programs", `${name}.mjs`), ...words];
}

export function manifest(name: string, command: string[], more: object = {}) {
  return JSON.stringify({ name, command, ...more });
}

const CALLS = {
  stream: {
    streamType: "half_duplex_bidi_stream",
    requestMessages: [
      {
        responseDefinition: {
          responseHeaders: { "x-before": "b" },
          responseData: [{ text: "one" }, { text: "two" }, { text: "three" }],
          responseTrailers: { "x-after": "a" },
        },
      },
      { requestData: { text: "more" } },
    ],
  },
  failure: {
    streamType: "unary",
    requestMessages: [
      {
        responseDefinition: {
          error: {
            code: "not_found",
            message: "no such thing",
            details: [{ "@type": "type.googleapis.com/connectrpc.conformance.v1.Header", name: "why" }],
          },
          responseTrailers: { "x-after": "a" },
        },
      },
    ],
  },
};

/** The suite `Mine`, with one call under each of the names in `cases`, which also gives each case's other keys. */
export function suiteOf(call: keyof typeof CALLS, cases: Record<string, object>) {
  const testCases = Object.entries(cases).map(([name, more]) => ({
    name,
    axes: ["none"],
    requestHeaders: { "x-asked": "q" },
    ...CALLS[call],
    ...more,
  }));
  return JSON.stringify({ name: "Mine", testCases }, null, 1);
}

export const PLANTED = ["run", "--client", "planted", "--server", "planted", "--test-file", "suite.yaml"];

/** A project in which `PLANTED` runs connect-es with `fault` on grpc-web-h2. */
export function plantedProject(fault: string, suite: string, files: Record<string, string> = {}) {
  return scratch({
    "client-under-test/planted/manifest.yaml": manifest("planted", fixtureCommand("planted", "client", fault), {
      extensions: ["in-process"],
      concurrent: true,
    }),
    "server-under-test/planted/manifest.yaml": manifest("planted", fixtureCommand("planted", "server", fault), {
      extensions: ["journal"],
    }),
    "suite.yaml": suite,
    ...files,
  });
}
