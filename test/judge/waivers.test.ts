import { beforeAll, expect, test } from "vitest";
import { cli, judged, writeFiles } from "../support/cli.js";
import { PLANTED, plantedProject, suiteOf } from "../support/programs.js";

const SUITE = suiteOf("failure", { a: { level: "parity" } });
const WAIVERS = "rpc-parity.waivers.yaml";
let project: string;
let output: string;
let pasted: string;
let entry: string;

/** Judges the one recording again under another waiver file. */
function reportWith(waivers: string) {
  writeFiles(project, { "other.yaml": waivers });
  return judged(["report", "run.jsonl", "--waivers", "other.yaml"], project);
}

beforeAll(async () => {
  project = plantedProject("message", SUITE);
  output = (await cli([...PLANTED, "--record", "run.jsonl"], project)).stdout;
  pasted = /^- reason:.*\n(?: {2}.*\n)+/m.exec(output)?.[0] ?? "";
  entry = pasted.replace('""', "the proxy rewrites it");
});

test("a failing run shows both sides, the command that repeats it, and the entry to paste", () => {
  expect(output).toContain("FAIL parity: error.message in Mine/a\n   Odd one out: grpc-web-h2 (1 run)");
  expect(output).toMatch(/\| "another text" +\| "no such thing"/);
  expect(output).toContain(`Repeat: npx rpc-parity ${PLANTED.join(" ")} --run Mine/a`);
  expect(output).not.toContain("\u001b");
});

test("the pasted entry turns the run green once it has a reason, and is counted", async () => {
  const refused = await cli(PLANTED, plantedProject("message", SUITE, { [WAIVERS]: pasted }));
  expect(refused.exitCode).toBe(2);
  expect(refused.stderr).toMatch(/rpc-parity.waivers.yaml:1:.*say why/);

  const asSaved = `\uFEFF${entry.replaceAll("\n", "\r\n")}`;
  const report = await judged(PLANTED, plantedProject("message", SUITE, { [WAIVERS]: asSaved }));
  expect(report).toMatchObject({
    exitCode: 0,
    findings: [{ waived: true, waiver: { reason: "the proxy rewrites it" } }],
  });
  expect(report.tests.filter(({ outcome }) => outcome === "failed-as-expected")).toHaveLength(1);
  expect(report.stdout).toContain("0 failing, 0 warnings, 1 waived");
});

test.each([
  ["its own value", "another text"],
  ["the other runs' value", "no such thing"],
])("a waiver stops holding when %s has changed", async (_which, value) => {
  const report = await reportWith(entry.replace(value, "something else"));

  expect(report).toMatchObject({ exitCode: 1, staleWaivers: [], findings: [{ waived: false }] });
  expect(report.stdout).toContain("other.yaml:1 covers this path, but the values have changed");
});

test("a waiver hides no other path and no other transport", async () => {
  for (const wrong of [entry.replaceAll("error.message", "error.code"), entry.replace("grpc-web-h2", "grpc-h2")]) {
    expect(await reportWith(wrong)).toMatchObject({ exitCode: 1, findings: [{ waived: false }] });
  }
});

test("a waiver applies only on the versions of Node that it names", async () => {
  expect((await reportWith(`${entry}  node: ">=20"\n`)).exitCode).toBe(0);
  expect((await reportWith(`${entry}  node: "<20"\n`)).exitCode).toBe(1);
});

test("a waiver that nothing shows is stale, unless its partners did not run", async () => {
  const mended = plantedProject("none", SUITE, { [WAIVERS]: entry });

  expect(await judged(PLANTED, mended)).toMatchObject({ exitCode: 1, staleWaivers: [{ source: `${WAIVERS}:1` }] });
  expect(await judged([...PLANTED, "--transport", "grpc-web-h2,grpc-h2"], mended)).toMatchObject({ exitCode: 0 });
});
