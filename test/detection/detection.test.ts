import { transform } from "esbuild";
import { describe, expect, test } from "vitest";
import { bundle, patchedSources } from "./bundle.js";
import { FAULTS } from "./faults/index.js";
import { applyMutant, mutantsOf } from "./mutator.js";
import { connectEsBundle } from "./score-mutants.js";
import { runTrial } from "./trial.js";

describe("planted faults", () => {
  // Compiling the files that change is far quicker than bundling a hundred programs.
  test.each(FAULTS)("the patch still applies and compiles for a $side that $name", async ({ patches }) => {
    const sources = [...patchedSources(patches).values()];
    expect(sources).not.toEqual([]);
    for (const source of sources) await transform(source, { loader: "ts" });
  });

  test.each([
    ["runner/wire/envelope.ts", "no such text", /has 0 places/],
    ["runner/wire/envelope.ts", "PREFIX_BYTES", /has \d\d places/],
    ["runner/reference/client/call.ts", "export class Call", /does not use/],
  ])("a patch of %s at %s is refused", async (file, from, message) => {
    await expect(bundle("server", "reference", [[file, from, ""]])).rejects.toThrow(message);
  });

  test("a run that passes its time limit is ended", async () => {
    const command = [process.execPath, "-e", "setInterval(() => {}, 1000)", "--"];
    const result = await runTrial({ command }, { side: "server", features: "plain", program: "", limitMs: 200 });
    expect(result.ending).toBe("timeout");
  });
});

describe("mutants", () => {
  test("only the code of wire modules is changed, and never its text", () => {
    const source = [
      "// node_modules/@connectrpc/connect/dist/esm/router.js",
      "var other = a < b;",
      "// node_modules/@connectrpc/connect/dist/esm/protocol/envelope.js",
      'var text = "1 < 2 && true";',
      "var wire = a < b;",
    ].join("\n");
    expect(mutantsOf(source, "1")).toEqual([
      { place: "connect/protocol/envelope.js:2", line: 4, before: "var wire = a < b;", after: "var wire = a <= b;" },
    ]);
  });

  test.each(["client", "server"] as const)("the seed decides those of the %s, and they parse", async (side) => {
    const program = await connectEsBundle(side);
    const mutants = mutantsOf(program, "1");
    expect(mutants.length).toBeGreaterThan(500);
    expect(mutantsOf(program, "1")).toEqual(mutants);
    expect(mutantsOf(program, "2").slice(0, 10)).not.toEqual(mutants.slice(0, 10));
    for (const mutant of mutants.slice(0, 10)) await transform(applyMutant(program, mutant));
  });
});
