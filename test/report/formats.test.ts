import { execaSync } from "execa";
import * as fc from "fast-check";
import { marked } from "marked";
import { describe, expect, test } from "vitest";
import { annotations } from "../../runner/report/annotations.js";
import { repeatCommand } from "../../runner/report/common/repeat-command.js";
import { inert } from "../../runner/report/common/text.js";
import { junitReport } from "../../runner/report/junit.js";
import { markdownReport, SUMMARY_BYTES } from "../../runner/report/markdown/markdown.js";
import { escaped } from "../../runner/report/markdown/markdown-text.js";
import { shownText, workflowCommands, xmlElements } from "./readers.js";
import { largeReport, type Made, madeReport } from "./reports.js";

const NAMES = ["a", "b", "c", "reference"];
const MATRIX = NAMES.flatMap((client) => NAMES.map((server) => ({ client, server, transport: "grpc-h2" })));
const markdownOf = (made: Made) => [...markdownReport(madeReport(made))].join("");
const oddServer: Made = { places: MATRIX, seen: ({ server }) => (server === "b" ? { "x-odd": "1" } : {}) };
const awkward = (units: string[]) => fc.string({ unit: fc.constantFrom(...units), minLength: 1, maxLength: 12 });

describe("the scorecard", () => {
  test("charges a failure to its cause, and to neither the reference nor the other side", () => {
    const text = markdownOf(oddServer);
    expect(text.match(/^\| (client|server) .*\*\*.*/gm)).toEqual(["| server b 1.2 | 0 | **4** | 0 | 0 | 0 |"]);
    expect(text).toContain("| client a 1.2 | 3 | 0 | 0 | 0 | 0 |");
    expect(text).toContain("| client reference 1.2 | 1 | 0 | 0 | 0 | 0 |");
    expect(text).toContain("| Suite 0 | 4 passed | **4 failed** | 4 passed | 1 passed |");
    expect(text).toContain("| a | 1 passed | **1 failed** | 1 passed | 1 passed |");
    expect(text).toContain("## Failing findings\n\n### server b 1.2\n");
  });

  test("charges both sides with what only their meeting shows", () => {
    const seen: Made["seen"] = ({ client, server }) => (client === "a" && server === "b" ? { "x-odd": "1" } : {});
    expect(markdownOf({ places: MATRIX, seen })).toContain("### client a 1.2, server b 1.2\n");
  });

  test("tells unsupported from skipped, and has the sides of scenarios", () => {
    const skips = { go: { skipped: "no go" }, java: { skipped: "cannot", unsupported: true } };
    const places = ["go", "java", "node"].map((side) => ({ server: "outbox", side, transport: "grpc-h2" }));
    const text = markdownOf({ places, seen: ({ side = "" }) => skips[side] ?? {} });
    expect(text).toContain("### Sides of scenarios by subject\n\n| Subject | go | java | node |");
    expect(text).toContain("| Suite 0 | 1 skipped | 1 unsupported | 1 passed |");
  });

  test("lists a known fault under its implementation, with the reason and a command that shows it", () => {
    const waiver = { reason: "Upstream knows", source: "w.yaml:1", case: ["**"], where: [{ server: ["b"] }] };
    const text = markdownOf({ ...oddServer, waivers: [{ ...waiver, accept: { "calls[0].headers.x-odd": "1" } }] });
    expect(text).toContain("| server b 1.2 | 0 | 0 | 4 | 0 | 0 |");
    expect(text).toMatch(/## Known faults\n\n### server b 1.2\n.*- Reason: Upstream knows/s);
    expect(text).toContain("npx rpc-parity run --no-waivers --run 'Suite 0/case-0'");
  });

  test("stays within a job summary, and is cut between blocks", () => {
    const report = madeReport(oddServer);
    report.judgement.findings = Array(10_000).fill(report.judgement.findings[0]);
    const text = [...markdownReport(report)].join("");
    expect(Buffer.byteLength(text)).toBeLessThanOrEqual(SUMMARY_BYTES);
    expect(Buffer.byteLength(text)).toBeGreaterThan(0.99 * SUMMARY_BYTES);
    expect(text).toMatch(/^# rpc-parity: failed.*```\n\nThe rest is left out for size[^\n]*\n$/s);
  });

  test("any text stays the text of one list item", async () => {
    const units = [..."\\`*_[]()<>&~$#@!|-+=.:/ 1a", "www.", "http://", "&lt;", "---"];
    const property = fc.property(awkward(units), (text) => {
      fc.pre(text.trim() !== "");
      const [, inner = "<"] =
        /^<ul>\n<li>(.*)<\/li>\n<\/ul>\n$/.exec(marked.parse(`- ${escaped(text)}`, { async: false })) ?? [];
      expect(inner).not.toContain("<");
      expect(shownText(inner)).toBe(inert(text.trim()));
    });
    await fc.assert(property, { seed: 1, numRuns: 500 });
  });
});

describe("JUnit", () => {
  test("has the counts, times and reasons that CI systems read", () => {
    const seen: Made["seen"] = (at, index) =>
      at.client === "c" ? { skipped: "no compiler" } : oddServer.seen(at, index);
    const stale = { reason: "old", source: "w.yaml:7", case: ["Gone/*"], where: [{}], accept: { messages: null } };
    const elements = xmlElements([...junitReport(madeReport({ places: MATRIX, seen, waivers: [stale] }))].join(""));
    const named = (name: string) => elements.filter((element) => element.name === name);
    expect(elements[0]?.attributes).toMatchObject({
      tests: "17",
      failures: "3",
      errors: "1",
      skipped: "4",
      time: "2.000000",
    });
    expect(named("testsuite")[0]?.attributes).toMatchObject({ tests: "16", timestamp: "2020-01-02T03:04:05" });
    expect(named("testcase").reduce((sum, { attributes }) => sum + Number(attributes.time), 0)).toBeCloseTo(2);
    expect(named("skipped")[0]?.attributes.message).toBe("no compiler");
    expect(named("failure")[0]?.text).toMatch(/^calls\[0\].headers.x-odd: got "1".*\nRepeat: npx rpc-parity run/);
    expect(named("error")[0]?.text).toContain("w.yaml:7");
  });

  test("is written in small pieces", () => {
    const pieces = [...junitReport(largeReport(5000))];
    expect(Math.max(...pieces.map(({ length }) => length))).toBeLessThan(100_000);
    expect(xmlElements(pieces.join("")).filter(({ name }) => name === "testcase")).toHaveLength(5000);
  });
});

test("annotations keep to GitHub's ten, and name only files of the repository", () => {
  const report = madeReport(oddServer);
  const sources = ["sub/a,b.yaml:3", "../outside.yaml:1", "node_modules/x/waivers.yaml:2"];
  report.judgement.staleWaivers = sources.map((source) => ({ source, reason: "old", case: [], where: [], accept: {} }));
  report.judgement.findings = Array(20).fill(report.judgement.findings[0]);
  const commands = workflowCommands(annotations(report, ".").join("\n"));
  expect(commands.filter(({ file }) => file)).toMatchObject([{ file: "sub/a,b.yaml", line: "3" }]);
  expect(commands).toHaveLength(10);
  expect(commands.at(-1).title).toBe("14 more failures");
});

describe("the repeat command", () => {
  const { header, judgement } = madeReport(oddServer);
  const commandFor = (pattern: string, after: string[], platform = "linux") => {
    const [finding] = judgement.findings;
    const invocation = { before: [], after };
    return repeatCommand({ ...finding, example: { ...finding.example, pattern } }, { ...header, platform, invocation });
  };

  test.skipIf(process.platform === "win32")("prints as it is, and gives a POSIX shell back any word", async () => {
    const units = [..."'\"`$\\!#[]*?~;&|<>(){}%=- \n\t\u001b\u00a0é0c", "##[", "\\0033"];
    // A shell drops the line ends that close a substitution.
    const words = (await fc.sample(awkward(units), { seed: 1, numRuns: 200 })).map((word) => word.replace(/\n+$/, ""));
    const command = commandFor("x", words);
    expect(inert(command)).toBe(command);
    const { stdout } = execaSync("sh", ["-c", `npx() { printf '%s\\0' "$@"; }; ${command}`]);
    expect(stdout.split("\0").slice(3, -1)).toEqual(words);
  });

  test("is quoted for PowerShell on Windows", () => {
    expect(commandFor("it's $x\u001b", ["--", "a,b"], "win32")).toBe(
      "npx rpc-parity --run ('it''s $x' + [char]::ConvertFromUtf32(27) + '') '--' 'a,b'",
    );
  });

  test("does not turn a case's name into a file to read", () => {
    expect(commandFor("@scope/case", [])).toBe("npx rpc-parity --run '**/@scope/case'");
  });
});
