import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cli, judged } from "../../support/cli.js";
import { oneScenario, store } from "./project.js";

const run = (...project) => judged(["run"], store(...project));
const node = (code, ...words) => ["${node}", "-e", code, ...words];

test("values pass from replies and commands to later steps, and keep their type and spelling", async () => {
  const { exitCode, stdout, tests } = await run(`
name: S
scenarios:
  - for: [{ key: first }]
    name: \${key}
    steps:
      - call: store.v1.Store/Put
        request: { key: "\${key}", text: "$\${key}", count: 9007199254740993, parts: [{ done: true }], data: { text: hi } }
        capture: { big: count, part: "parts[0]", done: "parts[0].done", unset: done }
      - command: ["\${node}", -e, "console.log(JSON.stringify({ words: process.argv.slice(1), env: process.env.A }))", 1.10, "a b; $HOME"]
        env: { A: "\${big}" }
        capture: { version: "words[0]", shell: "words[1]", env: env }
      - call: Store/Put
        request: { key: "\${version} \${shell}", count: "\${env}", by_name: { x: "\${part}" }, done: "\${unset}" }
        expect: { reply: { key: 1.10 a b; $HOME, count: 9007199254740993, byName: { x: { done: "\${done}" } }, done: false } }
      - poll: Tick
        until: { reply: { count: 3 } }
        everyMs: 1
      - call: Tick
        expect: { reply: { count: 4 } }
      - call: List
        expect: { replies: [{ key: first, text: "$\${key}", data: aGk= }, {}] }
`);
  expect(stdout).toContain("Runs: 6 passed");
  expect(tests[0].name).toBe("store/S/first/in-process");
  expect(exitCode).toBe(0);
});

test.each([
  {
    what: "a call that fails alike everywhere",
    steps: [{ call: "Get", request: { key: "x" }, capture: { text: "text" } }, { call: "Tick" }],
    difference: { path: "calls[0].error.code", value: "not_found", reference: "ok", note: "no item x" },
  },
  {
    what: "a field that was expected to keep its default",
    steps: [{ call: "Tick", expect: { reply: { count: 0 } } }],
    difference: { path: "calls[0].messages[0].count", value: "1", reference: "0" },
  },
  {
    what: "a stream with too few replies",
    steps: [{ call: "List", expect: { replies: [{}] } }],
    difference: { path: "calls[0].messages.length", value: 0, reference: 1 },
  },
  {
    what: "a poll that runs out of time",
    steps: [{ poll: "Get", until: { code: "ok" }, limitMs: 20 }, { call: "Hang" }],
    difference: { path: "steps[0].error.code", value: "not_found", note: expect.stringContaining("polled for 20 ms") },
  },
  {
    what: "a capture that finds nothing",
    steps: [{ call: "Tick", capture: { part: "parts[0].key" } }, { call: "Hang" }],
    difference: { path: "calls[0].messages[0].parts[0].key", value: null },
  },
])("$what is one finding", async ({ steps, difference }) => {
  const { exitCode, findings } = await run(oneScenario(...steps));
  expect(findings).toMatchObject([{ runs: 6 }]);
  expect(findings[0].differences[0]).toMatchObject(difference);
  expect(exitCode).toBe(1);
});

test("`code: any` leaves the outcome to parity", async () => {
  expect((await run(oneScenario({ call: "Get", expect: { code: "any" } }))).exitCode).toBe(0);
});

test("a command's output can be the state, and a value that changes by itself is unstable until it is masked", async () => {
  const suite = oneScenario({ command: node('console.log(`{"pid": $${process.pid}}`)'), state: "rows" });
  const transports = ["in-process", "grpc-h2"];
  const { findings } = await run(suite, { transports });
  expect(findings).toMatchObject([{ unstable: true, differences: [{ path: "result.rows.pid" }] }]);
  const masked = await run(suite, { transports, normalisers: [{ mask: "pid", reason: "each has its own" }] });
  expect(masked.stdout).toContain("mask pid: each has its own");
  expect(masked.exitCode).toBe(0);
});

test.each([
  [{ command: node("console.error('no such table'); process.exit(4)") }, /exited with code 4[\s\S]*no such table/],
  [{ command: node("console.log('done')"), state: "x" }, /has to print JSON, and printed "done/],
  [{ command: ["no-such-program"] }, /there is no command "no-such-program"/],
])("a failing command is an errored run: %j", async (step, message) => {
  const { exitCode, stdout } = await run(oneScenario({ call: "Tick" }, step), { transports: ["in-process"] });
  expect(stdout).toContain("store/S/a: the scenario failed: steps[1]");
  expect(stdout).toMatch(message);
  expect([exitCode, /1 errored/.test(stdout)]).toEqual([1, true]);
});

test("a run that never ends fails at its limit", async () => {
  const { findings } = await run({ ...oneScenario({ call: "Hang" }), timeoutMs: 50 }, { transports: ["grpc-h2"] });
  expect(findings).toMatchObject([{ differences: [{ value: "never ended" }], example: "store/S/a/grpc-h2" }]);
});

test("a module's open timer does not hold the command, and its stray error is reported", async () => {
  const module = `
    export { routes } from "./routes.mjs";
    setInterval(() => {}, 1000);
    export const interceptors = [(next) => (request) => (Promise.reject(new Error("forgotten")), next(request))];`;
  const { exitCode, stdout } = await run(oneScenario({ call: "Tick" }), { routes: "own.mjs" }, { "own.mjs": module });
  expect(stdout).toMatch(/nothing caught this error.*forgotten/);
  expect(exitCode).toBe(1);
});

test("secrets reach no recording or report, and a difference in them is still found", async () => {
  const [token, tenant, literal] = ["t0ken/of+the=env", "tenant-4711-secret", "literal-credential"];
  const transports = `
    import { createRouterTransport } from "@connectrpc/connect";
    const swap = (next) => (request) => (request.header.set("x-tenant", process.env.TOKEN), next(request));
    export const transports = {
      swapping: ({ routes }) => ({ transport: createRouterTransport(routes, { router: { interceptors: [swap] } }) }),
    };`;
  const scenarios = [
    { name: "echoed", steps: [{ call: "Header", request: { key: "x-tenant" } }] },
    { name: "in an error", steps: [{ call: "Get", request: { key: "${env:TOKEN}" } }] },
    {
      name: "in a state",
      headers: { authorization: `Bearer ${literal}` },
      steps: [{ call: "Header", request: { key: "authorization" }, state: "seen", expect: { reply: { text: "" } } }],
    },
    {
      name: "on stderr",
      only: { transports: ["in-process"], reason: "once is enough" },
      steps: [{ command: node("console.error(btoa(process.env.TOKEN)); process.exit(1)"), state: "x" }],
    },
  ];
  const headers = { authorization: "Bearer ${env:TOKEN}", "x-tenant": "${env:TENANT}" };
  const folder = store({ scenarios }, { headers, transportsModule: "own.mjs" }, { "own.mjs": transports });
  const { stdout: help } = await cli(["run", "--help"]);
  const outputs = ["record", "report-json", "junit", "html", "markdown"].filter((flag) => help.includes(`--${flag} `));
  const words = outputs.flatMap((flag) => [`--${flag}`, flag]);
  const { stdout, stderr } = await cli(["run", ...words], folder, { TOKEN: token, TENANT: tenant });
  expect(stdout).toMatch(/Odd one out: swapping[\s\S]*"<secret \d>" +\| "<secret \d>"/);
  expect(stdout).toMatch(/no item <secret \d>/);
  expect(stdout).toMatch(/stderr:\s+<secret \d>/);
  const all = [stdout, stderr, ...outputs.map((file) => readFileSync(join(folder, file), "utf8"))].join("\n");
  for (const secret of [token, btoa(token), tenant, literal]) expect(all).not.toContain(secret);
});
