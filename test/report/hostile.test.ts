// Text from programs and suites stays text in every output.
import { mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { execa } from "execa";
import { marked } from "marked";
import { beforeAll, describe, expect, test } from "vitest";
import which from "which";
import { CLI, cli, judged, scratch, writeFiles } from "../support/cli.js";
import { fixtureCommand, manifest, suiteOf } from "../support/programs.js";
import { openPage, shownText, workflowCommands, xmlElements } from "./readers.js";

const MARKUP = "</script><img src=x onerror=alert(1)> ]]> &amp; [a](b) *c*";
const SHELL = `a|b \\| \`touch ticks\` $(touch dollar) '; touch quote; ' "!x" %0A`;
const CONTROL = "\u001b[2J\u001b]0;title\u0007\u202e";
const NAME = `${MARKUP} ${SHELL} ##[error]old ::error::name`;
const WORSE_NAME = `${NAME} ${CONTROL}\n::error::line`;
const TEXT = `${MARKUP}\n::error::injected\n\`\`\`\n${SHELL}\r::warning::return ${CONTROL} ##[error]old\uffff`;
const ACTING = /(?![\n\t])[\p{Cc}\p{Cf}]/u;

const FEATURES = { versions: ["HTTP_VERSION_1"], protocols: ["PROTOCOL_CONNECT"], supportsTls: false };
const RUN = ["run", "--client", "hostile", "--test-file", "suite.yaml"];
const folder = scratch({
  "hostile.txt": TEXT,
  "package.json": "{}",
  "suite.yaml": suiteOf("failure", {
    [NAME]: { rule: TEXT },
    [WORSE_NAME]: { rule: TEXT },
    bystander: { level: "parity" },
  }),
  "rpc-parity.waivers.yaml": JSON.stringify([{ reason: TEXT, case: "Mine/bystander", accept: { messages: 1 } }]),
  "features.yaml": JSON.stringify({ features: FEATURES }),
  "client-under-test/hostile/manifest.yaml": manifest("hostile", fixtureCommand("hostile", "crash"), {
    version: WORSE_NAME,
    features: FEATURES,
  }),
});
const env = { HOSTILE_FILE: join(folder, "hostile.txt") };
const read = (name: string) => readFileSync(join(folder, name), "utf8");

let result: Awaited<ReturnType<typeof judged>>;
beforeAll(async () => {
  const outputs = ["--html", "r.html", "--markdown", "r.md", "--junit", "r.xml", "--record", "r.jsonl", "--trace"];
  const github = { GITHUB_ACTIONS: "true", GITHUB_WORKSPACE: folder, GITHUB_STEP_SUMMARY: join(folder, "summary.md") };
  result = await judged([...RUN, ...outputs], folder, { ...env, ...github });
});

test("JSON has the text unchanged", () => {
  expect(result.exitCode).toBe(1);
  const finding = result.findings.find(({ path }) => path === "error.message");
  expect(finding).toMatchObject({ case: `Mine/${NAME}`, rule: TEXT, differences: [{ value: TEXT }] });
  expect(JSON.stringify(result.problems)).toContain("::error::injected");
});

test("a log shows the text and holds nothing that acts", () => {
  expect(result.stdout).toContain("::error::name \\u{1b}[2J");
  expect(result.stdout + result.stderr).not.toMatch(ACTING);
  expect(workflowCommands(result.stdout)).toEqual([]);
});

test("the only annotations are ours, and they hold the text", () => {
  const commands = workflowCommands(result.stderr);
  expect(commands).toHaveLength(result.findings.length + result.problems.length + result.staleWaivers.length);
  for (const command of commands)
    expect(["name", "file", "line", "title", "message"]).toEqual(expect.arrayContaining(Object.keys(command)));
  const annotation = commands.find(({ title }) => title.includes("error.message"));
  expect(annotation.title).toContain(`${MARKUP} ${SHELL}`);
  expect(annotation.message).toContain(`Rule: ${MARKUP}\n`);
  expect(result.stderr).not.toContain("##[");
});

test("the --mode form passes on a program's log as text, however it is cut", async () => {
  const words = ["--mode", "client", "--conf", "features.yaml", "--test-file", "suite.yaml", "--vv", "--trace"];
  const { stdout, stderr } = await cli([...words, "--", ...fixtureCommand("hostile")], folder, env);
  expect(stderr).toContain(":error::split");
  expect(stdout).toContain(`${MARKUP} ${SHELL}`);
  expect(stdout + stderr).not.toMatch(ACTING);
  expect(workflowCommands(`${stdout}\n${stderr}`)).toEqual([]);
});

test("JUnit is well formed, with the text in it", () => {
  const elements = xmlElements(read("r.xml"));
  const names = new Set(elements.map(({ name }) => name));
  expect([...names].sort()).toEqual(["error", "failure", "skipped", "testcase", "testsuite", "testsuites"]);
  expect(elements.find(({ name }) => name === "testcase")?.attributes.name).toContain(`${MARKUP} ${SHELL}`);
  expect(elements.find(({ name }) => name === "failure")?.text).toContain(`Rule: ${MARKUP}\n`);
  expect(read("r.xml")).not.toMatch(ACTING);
});

test("Markdown gains no element, link or column, and is the job summary too", () => {
  const html = marked.parse(read("r.md"), { async: false });
  const tags = new Set(html.match(/(?<=<)\w+/g));
  expect([...tags].sort().join(" ")).toBe("code h1 h2 h3 h4 li p pre strong table tbody td th thead tr ul");
  expect(shownText(/<h4>(.*)<\/h4>/.exec(html)?.[1] ?? "")).toContain(`${MARKUP} ${SHELL}`);
  const [name, ...figures] = /<tbody>.*?<\/tr>/s.exec(html)?.[0].match(/(?<=<td[^>]*>).*(?=<\/td>)/g) ?? [];
  expect(shownText(name ?? "")).toContain(`client hostile ${MARKUP} ${SHELL}`);
  expect(figures).toEqual(["0", "<strong>2</strong>", "0", "0", "1"]);
  expect(read("r.md")).not.toMatch(ACTING);
  expect(read("summary.md")).toBe(read("r.md"));
});

test("the page shows the text, and runs none of it", async (context) => {
  const { page, complaints } = await openPage(context, join(folder, "r.html"));
  const entries = await page.locator(".list a").count();
  expect(entries).toBe(result.findings.length + 2);
  const inspect = async () => {
    expect(await page.locator("main").textContent()).toContain(MARKUP);
    expect(await page.locator("#app").textContent()).not.toMatch(ACTING);
    expect(await page.locator("img, #app script").count()).toBe(0);
  };
  for (let index = 0; index < entries; index++) {
    expect(await page.locator(".detail").textContent()).toContain(MARKUP);
    await inspect();
    await page.keyboard.press("j");
  }
  await page.keyboard.press("2");
  await page.locator(".cell.failed").first().click();
  await inspect();
  expect(complaints).toEqual([]);
});

describe.skipIf(process.platform === "win32")("in a POSIX shell", () => {
  beforeAll(() => {
    mkdirSync(join(folder, "node_modules", ".bin"), { recursive: true });
    symlinkSync(CLI, join(folder, "node_modules", ".bin", "rpc-parity"));
  });

  test.for([NAME, WORSE_NAME])("printed command %# repeats its finding and runs nothing else", async (name) => {
    const findings = result.findings.filter((finding) => finding.case === `Mine/${name}`);
    const printed = findings[0].repeat;
    expect(result.stdout).toContain(`Repeat: ${printed}\n`);
    expect(read("r.md")).toContain(`\n${printed}\n`);
    writeFiles(folder, { "repeat.sh": `${printed} --report-json again.json\n`, "again.json": "" });
    const before = readdirSync(folder);
    const isolated = { npm_config_offline: "true", npm_config_yes: "false", GITHUB_ACTIONS: undefined };
    await execa("sh", ["repeat.sh"], { cwd: folder, env: { ...env, ...isolated }, reject: false });
    expect(readdirSync(folder)).toEqual(before);
    const again = JSON.parse(read("again.json"));
    expect(again.tests.map((run) => run.case)).toEqual([`Mine/${name}`]);
    expect(again.findings.map((each) => each.differences)).toEqual(findings.map((each) => each.differences));
  });
});

// util-linux's `script` gives a command a pseudo-terminal.
describe.skipIf(process.platform !== "linux" || !which.sync("script", { nothrow: true }))("on a terminal", () => {
  const onTerminal = async (more: object) => {
    const { stdout } = await execa("script", ["-qc", `stty cols 100; "$NODE" "$CLI" ${RUN.join(" ")}`, "/dev/null"], {
      cwd: folder,
      env: { PATH: process.env.PATH, TERM: "xterm-256color", NODE: process.execPath, CLI, ...env, ...more },
      extendEnv: false,
      stdin: "ignore",
    });
    return stdout.replaceAll("\r\n", "\n");
  };
  const sequences = (text: string) =>
    new Set(
      text
        .split("\u001b")
        .slice(1)
        .map((rest) => /^.[\d;]*./.exec(rest)?.[0]),
    );
  const PROGRESS = ["[1G", "[2K"];

  test("the only escapes are our colours and our progress bar", async () => {
    const screen = await onTerminal({});
    expect(screen).toMatch(/Running \[[#.]+\] \d\/3/);
    expect(screen).toContain("\u001b[31mFAIL\u001b[39m");
    expect([...sequences(screen)].filter((each) => !/^\[\d+m$/.test(each ?? "")).sort()).toEqual(PROGRESS);
    expect(stripVTControlCharacters(screen)).not.toMatch(ACTING);
    expect(result.stderr).not.toMatch(/\[[#.]+\] \d/);
  });

  test("NO_COLOR leaves only the progress bar", async () => {
    expect([...sequences(await onTerminal({ NO_COLOR: "1" }))].sort()).toEqual(PROGRESS);
  });
});
