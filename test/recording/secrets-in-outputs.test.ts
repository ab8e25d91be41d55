import { randomBytes } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { beforeAll, describe, expect, test } from "vitest";
import { cli, judged, scratch } from "../support/cli.js";
import { ask, desk } from "../support/desk.js";
import { manifest, suiteOf } from "../support/programs.js";

const OUTPUTS = ["record", "report-json", "junit", "html", "markdown"];
const HEADERS = [
  "token",
  "access_token",
  "x_auth_token",
  "x-amz-signature",
  "x-amz-security-token",
  "x-goog-api-key",
  "x-csrftoken",
  "x-session-id",
  "ocp-apim-subscription-key",
  "private-token",
];
const KEY_LINES = [1, 2, 3].map(() => randomBytes(48).toBase64());
const ENV = {
  PIN: "0048151623",
  KEY: ["-----BEGIN KEY-----", ...KEY_LINES, "-----END KEY-----"].join("\n"),
  LONG: `head-of-long-${randomBytes(1500).toHex()}-tail-of-long`,
  LISTED: "listed-in-the-config",
  DB_PASSWORD: "inherited-by-programs",
};
const node = (code) => ({ command: ["${node}", "-e", code], state: "x" });
/** It differs on gRPC, so that its values stand in every report. */
const showing = (reply, more) => ask({ reply }, { reply: {} }, more);

const SCENARIOS = {
  headers: [ask({}, {}, { headers: Object.fromEntries(HEADERS.map((name) => [name, `value-of-${name}`])) })],
  number: [showing({ number: "${env:PIN}" })],
  "key on stderr": [{ ...node("console.error(process.env.OWN); process.exit(1)"), env: { OWN: "${env:KEY}" } }],
  cut: [{ ...node("console.error('.'.repeat(450) + process.env.OWN); process.exit(1)"), env: { OWN: "${env:LONG}" } }],
  environment: [node("console.error(process.env.LISTED, process.env.DB_PASSWORD); process.exit(1)")],
  "cookie in a body": [showing({ note: "cookie-seen-early" })],
  "token in a body": [showing({ note: "earned-by-login" })],
  login: [
    {
      ...showing({ note: "earned-by-login" }),
      request: { usual: { reply: { note: "earned-by-login" } }, form: { password: "hunter2" } },
      capture: { token: "note" },
    },
    ask({}, {}, { headers: { authorization: "Bearer ${token}" } }),
  ],
  marked: [showing({ parts: [{ hidden: "marked-in-the-schema" }] })],
  "cookie in a header": [ask({ headers: { "set-cookie": "sid=cookie-seen-early; Path=/" } })],
};

describe("no output holds", () => {
  let folder: string;
  let everything: string;
  let stdout: string;

  beforeAll(async () => {
    const scenarios = Object.entries(SCENARIOS).map(([name, steps]) => ({ name, steps }));
    folder = desk(scenarios, { secrets: ["${env:LISTED}"] });
    const result = await cli(["run", ...OUTPUTS.flatMap((flag) => [`--${flag}`, `out/${flag}`])], folder, ENV);
    const files = readdirSync(join(folder, "out")).map((name) => readFileSync(join(folder, "out", name), "utf8"));
    const packed = files.join().match(/H4sI[\w+/=]+/g) ?? [];
    ({ stdout } = result);
    expect([result.exitCode, files.length]).toEqual([1, OUTPUTS.length]);
    everything = [
      stdout,
      result.stderr,
      ...files,
      ...packed.map((text) => gunzipSync(Buffer.from(text, "base64"))),
    ].join();
  });

  test.each([
    ...HEADERS.map((name) => [`the header ${name}`, `value-of-${name}`]),
    ["a number from the environment", "48151623"],
    ...KEY_LINES.map((line, index) => [`line ${index + 1} of a key`, line]),
    ["the start of a secret that is cut", "head-of-long"],
    ["the end of a secret that is cut", "tail-of-long"],
    ["a value under `secrets`", ENV.LISTED],
    ["a password that programs inherit", ENV.DB_PASSWORD],
    ["a cookie that a body showed first", "cookie-seen-early"],
    ["a token that was captured", "earned-by-login"],
    ["the password that earned it", "hunter2"],
    ["a field marked debug_redact", "marked-in-the-schema"],
  ])("%s", (_what, secret) => {
    expect(everything.includes(secret)).toBe(false);
  });

  test("a verdict other than the run's own", async () => {
    expect(stdout).toMatch(/Runs: 17 passed, 4 failed, 9 errored/);
    expect((await cli(["report", "out/record"], folder)).stdout).toBe(stdout);
  });
});

test("a module that fails to load does not give a secret away", async () => {
  const module = "throw new Error(`cannot sign in with ${process.env.DB_PASSWORD}`);";
  const { exitCode, stderr } = await cli(
    ["run"],
    desk([{ name: "a", steps: [ask({})] }], {}, { "routes.mjs": module }),
    ENV,
  );

  expect([exitCode, stderr]).toEqual([2, expect.stringMatching(/cannot sign in with <secret \d>/)]);
});

test("a credential that a case sends is hidden, though no reply or expectation has it", async () => {
  const suite = suiteOf("failure", {
    a: { level: "parity", requestHeaders: { authorization: "Bearer only-ever-sent" } },
  });
  const logger = "process.stdin.once('data', (bytes) => { console.error(bytes.toString()); process.exit(1); })";
  const folder = scratch({
    "suite.yaml": suite,
    "client-under-test/logger/manifest.yaml": manifest("logger", [process.execPath, "-e", logger]),
  });
  const { stdout } = await cli(
    ["run", "--client", "logger", "--test-file", "suite.yaml", "--transport", "grpc-h2"],
    folder,
  );

  expect(stdout).toContain("Bearer <secret 1>");
});

test("a run that is interrupted leaves no secret that it had learnt", async () => {
  const scenarios = [
    { name: "early", steps: [ask({ reply: { note: "seen-before-it-was-known" } })] },
    {
      name: "late",
      steps: [
        ask({}, {}, { headers: { authorization: "Bearer seen-before-it-was-known" } }),
        node("process.kill(process.ppid, 'SIGINT')"),
      ],
    },
  ];
  const folder = desk(scenarios);
  const { exitCode } = await cli(["run", "--record", "run.jsonl"], folder);

  expect(exitCode).toBe(130);
  expect(readFileSync(join(folder, "run.jsonl"), "utf8").includes("seen-before")).toBe(false);
  expect(await judged(["report", "run.jsonl"], folder)).toMatchObject({ exitCode: 1, totals: { passed: 3 } });
});
