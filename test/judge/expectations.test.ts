import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { packageRoot } from "../../runner/input/package-root.js";
import { judged } from "../support/cli.js";
import { ask, desk, TRANSPORTS, watch } from "../support/desk.js";

test("a step can expect an empty map, and headers of CORS", async () => {
  const act = { reply: { metadata: { a: "1" }, parts: [{}] }, headers: { vary: "origin,accept" } };
  const rows = {
    "empty map": [{ reply: { metadata: {} } }, "calls[0].messages[0].metadata: got"],
    "map that is empty": [{ reply: { parts: [{ metadata: {} }] } }],
    header: [{ headers: { Vary: "origin, accept", "access-control-allow-origin": null } }],
    "missing header": [{ headers: { "access-control-allow-origin": "*" } }, "access-control-allow-origin: got nothing"],
    "unwanted header": [{ headers: { vary: null } }, "calls[0].headers.vary: got"],
  };
  const scenarios = Object.entries(rows).map(([name, [expect]]) => ({ name, steps: [ask(act, {}, { expect })] }));
  const { tests } = await judged(["run"], desk(scenarios));

  expect(tests.filter(({ transport }) => transport === "grpc-h2").map(({ reason }) => reason)).toEqual(
    Object.values(rows).map(([, reason]) => reason && expect.stringContaining(reason)),
  );
});

test("`host` is compared when it is asked for, without the port of the run's own server", async () => {
  const scenarios = [{ name: "a", compareHeaders: ["host"], steps: [ask({})] }];
  const { findings } = await judged(["run"], desk(scenarios, { transports: ["connect-h1", "grpc-web-h1", "grpc-h2"] }));

  expect(findings).toMatchObject([
    { oddOneOut: "grpc-h2", differences: [{ path: "calls[0].journal.headers.host", reference: "127.0.0.1" }] },
  ]);
});

test.each(["unmet", "path"])("a secret that reads %s leaves a failed expectation as it is", async (secret) => {
  const steps = [ask({}, {}, { headers: { "x-a": "${env:WORD}" }, expect: { reply: { note: "x" } } })];
  const report = await judged(["run"], desk([{ name: "a", steps }]), { WORD: secret });

  expect(report).toMatchObject({ exitCode: 1, findings: [{ path: "calls[0].messages[0].note", runs: 3 }] });
});

test("without a journal too, a handler's own `canceled` is compared whole", async () => {
  const module = `
    import { builtInTransports } from ${JSON.stringify(pathToFileURL(join(packageRoot, "dist/library/parity.js")))};
    const blind = (name) => [name, async (service) => ({ ...(await builtInTransports[name](service)), journal: false })];
    export const transports = Object.fromEntries(${JSON.stringify(TRANSPORTS)}.map(blind));`;
  const steps = [watch({ code: 1, text: "one", replies: 2 }, { text: "two", replies: 1 })];
  const { findings } = await judged(
    ["run"],
    desk([{ name: "a", steps }], { transportsModule: "own.mjs" }, { "own.mjs": module }),
  );

  expect(findings.map(({ path }) => path)).toEqual(["calls[0].error.message", "calls[0].messages.length"]);
});

// Searching each text for each id in turn would take minutes.
test("16,000 rows can each have an id", async () => {
  const steps = [
    watch({
      replies: 16_000,
      reply: { id: "NEW", note: "rows/NEW", parts: Array(12).fill({ note: "one more text" }) },
    }),
  ];
  const scenarios = [{ name: "a", steps, timeoutMs: 60_000, normalisers: [{ id: "id", reason: "r" }] }];
  const report = await judged(["run"], desk(scenarios, { transports: ["in-process", "connect-h1"] }));

  expect(report).toMatchObject({ exitCode: 0, totals: { passed: 2 } });
});
