// One table of scenarios, played from YAML by the command and from code by the library.
import { join } from "node:path";
import { fromJson } from "@bufbuild/protobuf";
import { Code, createClient } from "@connectrpc/connect";
import { beforeAll, expect, test } from "vitest";
import { checkParity } from "../../runner/library/parity.js";
import { judged } from "../support/cli.js";
import { ask, desk, TRANSPORTS, watch } from "../support/desk.js";

const carved = (kind, ...names) => ({ normalisers: names.map((name) => ({ [kind]: name, reason: "r" })) });
const OUR_KEYS = ["code", "message", "details", "status", "metadata", "timeout", "method", "error", "error.message"];
const SECRETS = ["unmet", "path", "error", "not_found", "first-secret", "other-secret", "a secret/with+signs"];
const refusal = { code: Code.NotFound, text: "one" };
const farDeadline = { timeoutMs: 60_000 };
const deadline = { timeoutMs: 400 };

/** The name, the path at which gRPC differs or null if nothing does, the steps, and the scenario's other keys. */
const ROWS = [
  [
    "a mask and another code",
    "calls[0].error.code",
    [ask(refusal, { code: Code.Aborted })],
    carved("mask", ...OUR_KEYS),
  ],
  ["a mask and another text", "calls[0].error.message", [ask(refusal, { text: "two" })], carved("mask", ...OUR_KEYS)],
  ["an id and another code", "calls[0].error.code", [ask(refusal, { code: Code.Aborted })], carved("id", ...OUR_KEYS)],
  ["an id and another text", "calls[0].error.message", [ask(refusal, { text: "two" })], carved("id", ...OUR_KEYS)],
  ["a pattern and another code", "calls[0].error.code", [ask(refusal, { code: Code.Aborted })], carved("text", ".+")],
  [
    "a mask and other metadata",
    "calls[0].error.metadata.x-a",
    [ask({ ...refusal, trailers: { "x-a": "1" } }, { trailers: { "x-a": "2" } })],
    carved("mask", ...OUR_KEYS),
  ],
  [
    "masked fields with the names of our keys",
    null,
    [ask({ reply: { code: "NEW", message: "NEW", status: "NEW", metadata: { a: "NEW" }, method: "NEW" } })],
    carved("mask", ...OUR_KEYS),
  ],
  [
    "a header left out, and a map entry of its name",
    "calls[0].messages[0].metadata.x-a",
    [ask({ reply: { metadata: { "x-a": "1" } }, headers: { "x-a": "NEW" } }, { reply: { metadata: { "x-a": "2" } } })],
    carved("header", "x-a"),
  ],
  [
    "ids that refer to each other",
    null,
    [ask({ reply: { id: "NEW", note: "see NEW" }, headers: { "x-a": "NEW" } })],
    carved("id", "id"),
  ],
  [
    "another secret",
    "calls[0].messages[0].note",
    [ask({ reply: { note: "first-secret" } }, { reply: { note: "other-secret" } })],
    carved("text", "\\d+"),
  ],
  [
    "a secret that comes percent-encoded",
    "calls[0].error.message",
    [ask({ ...refusal, text: "a secret/with+signs" }, { text: "a%20secret%2Fwith%2Bsigns" })],
  ],
  [
    "a new token with an id",
    null,
    [ask({ reply: { note: "NEW" }, headers: { "x-auth": "Bearer NEW" } })],
    carved("id", "note"),
  ],
  [
    "the text of a handler's own deadline",
    "calls[0].error.message",
    [ask({ code: Code.DeadlineExceeded, text: "one" }, { text: "two" }, farDeadline)],
  ],
  [
    "the metadata of a handler's own cancel",
    "calls[0].error.metadata.x-a",
    [ask({ code: Code.Canceled, trailers: { "x-a": "1" } }, { trailers: { "x-a": "2" } }, farDeadline)],
  ],
  [
    "the replies before a handler's own cancel",
    "calls[0].messages.length",
    [watch({ code: Code.Canceled, replies: 2 }, { replies: 1 }, farDeadline)],
  ],
  [
    "a watch that gives nothing",
    "calls[0].messages.length",
    [watch({ replies: 3, stay: true }, { replies: 0 }, deadline)],
  ],
  [
    "a watch that gives less",
    "calls[0].messages.length",
    [watch({ replies: 3, stay: true }, { replies: 2 }, deadline)],
  ],
  [
    "a ticker that gives nothing",
    "calls[0].firstReply",
    [watch({ replies: 1e6, everyMs: 5, stay: true }, { replies: 0 }, deadline)],
  ],
  ["a ticker at another pace", null, [watch({ replies: 1e6, everyMs: 5 }, { everyMs: 20 }, deadline)]],
  ["a cancel", null, [watch({ replies: 2, stay: true }, {}, { cancelAfter: 2 })]],
  [
    "another reply before a cancel",
    "calls[0].messages[0].note",
    [watch({ replies: 1, stay: true }, { reply: { note: "x" } }, { cancelAfter: 1 })],
  ],
  ["a header of CORS that is not asked for", null, [ask({ headers: { vary: "origin" } }, { headers: { vary: "*" } })]],
  [
    "a header of CORS that is",
    "calls[0].headers.vary",
    [ask({ headers: { vary: "origin" } }, { headers: { vary: "*" } })],
    { compareHeaders: ["Vary"] },
  ],
  [
    "a wrong value that wobbles",
    "calls[0].messages[0].note",
    [ask({ reply: { note: "a" } }, { reply: { note: "NEW" } })],
  ],
];

let folder: string;
let report: Awaited<ReturnType<typeof judged>>;

beforeAll(async () => {
  folder = desk(
    ROWS.map(([name, , steps, more]) => ({ name, steps, ...more })),
    { secrets: SECRETS },
  );
  report = await judged(["run"], folder);
}, 120_000);

async function inLibrary(name, steps, more) {
  const { Desk, routes } = await import(join(folder, "routes.mjs"));
  const scenario = async ({ transport }) => {
    const client = createClient(Desk, transport);
    for (const { call, request, timeoutMs, cancelAfter } of steps) {
      const cancel = new AbortController();
      const given = [fromJson(Desk.method.ask.input, request), { timeoutMs, signal: cancel.signal }];
      let count = 0;
      try {
        if (call === "Ask") await client.ask(...given);
        else for await (const _ of client.watch(...given)) if (++count === cancelAfter) cancel.abort();
      } catch {}
    }
  };
  return checkParity(name, { routes, scenario, transports: TRANSPORTS, secrets: SECRETS, ...more });
}

test.each(ROWS.map(([name, path, steps, more]) => ({ name, path, steps, more })))(
  "$name",
  async ({ name, path, steps, more }) => {
    const summary = ({ outcome, reason }) => [outcome, reason?.replace(/<secret \d+>|[\da-f-]{36}/g, "*")];
    const fromYaml = report.tests.filter((each) => each.case === `desk/S/${name}`).map(summary);
    const passed = ["passed", undefined];

    expect(fromYaml).toEqual([
      passed,
      path ? ["failed", expect.stringMatching(`^${RegExp.escape(path)}: got .*, where other runs have`)] : passed,
      passed,
    ]);
    expect((await inLibrary(name, steps, more)).verdicts.map(summary)).toEqual(fromYaml);
  },
);
