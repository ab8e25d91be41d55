import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { htmlReport } from "../../runner/report/html/html.js";
import { cli, judged, scratch, writeFiles } from "../support/cli.js";
import { PLANTED, plantedProject, suiteOf } from "../support/programs.js";
import { openPage } from "./readers.js";
import { largeReport, madeReport } from "./reports.js";

const suite = JSON.parse(suiteOf("failure", { lookup: { rule: "Errors reach the caller" } }));
suite.testCases.push(...JSON.parse(suiteOf("stream", { chat: {} })).testCases);
const folder = plantedProject("trailer", JSON.stringify(suite), {
  "rpc-parity.waivers.yaml": JSON.stringify([
    { reason: "The proxy eats it", case: "Mine/chat", accept: { "trailers.x-after": null } },
    { reason: "Mended long ago", case: "Mine/chat", accept: { "headers.x-before": null } },
  ]),
});
const path = join(folder, "r.html");

let result: Awaited<ReturnType<typeof judged>>;
beforeAll(async () => {
  // The first run to show the fault has no reference side, and so no exchange.
  result = await judged([...PLANTED, "--server", "reference", "--html", path, "--record", "r.jsonl"], folder);
});

function pageOf(report: Parameters<typeof htmlReport>[0]) {
  const file = join(scratch(), "r.html");
  writeFileSync(file, [...htmlReport(report)].join(""));
  return file;
}

test("it opens offline on the verdict and the causes", async (context) => {
  const { page, complaints } = await openPage(context, path);
  expect(await page.locator("h1").textContent()).toBe("Failed1 problem, 1 failing finding, 1 waived finding");
  expect(await page.locator(".list h2").allTextContents()).toEqual(["Problems1", "Failing1", "Waived1"]);
  expect(await page.locator(".detail").textContent()).toContain("Mended long ago");
  await page.locator(".list a.waived").click();
  await page.getByText("The proxy eats it").waitFor();
  expect(await page.locator(".copyable").textContent()).toContain("--no-waivers --run Mine/chat");
  expect(complaints).toEqual([]);
});

test("a finding has its diff, rule, exchange and journal, and a link that opens it", async (context) => {
  const { page } = await openPage(context, path);
  await page.keyboard.press("j");
  const { page: linked } = await openPage(context, path, new URL(page.url()).hash);
  expect(await linked.locator(".diff td").allTextContents()).toEqual(["(absent)", '"a"']);
  expect(await linked.locator(".detail").textContent()).toContain("Errors reach the caller");
  expect(await linked.locator(".exchange").textContent()).toMatch(
    /> content-type: application\/grpc-web.*< status 200/,
  );
  expect(await linked.locator("dl.mono").textContent()).toContain("x-asked");
});

test("the terminal shows the exchange only with --trace", async () => {
  expect(result.stdout).toContain("FAIL conformance");
  expect(result.stdout).not.toContain("> POST");
  expect((await cli(["report", "r.jsonl", "--trace"], folder)).stdout).toContain("> POST");
});

test("the copied command is the printed one, and the copied waiver turns the run green", async (context) => {
  const { page } = await openPage(context, path, "#q=lookup", { permissions: ["clipboard-read", "clipboard-write"] });
  const copy = async (name: string) => {
    const pressed = await page.getByRole("button", { name }).elementHandle();
    await pressed?.click();
    await page.waitForFunction((button) => button?.textContent === "Copied", pressed);
    return page.evaluate("navigator.clipboard.readText()") as Promise<string>;
  };
  expect(result.stdout).toContain(`Repeat: ${await copy("Copy command")}\n`);
  const waiver = (await copy("Copy waiver")).replace('""', "fine");
  const other = "- { reason: fine, case: Mine/chat, accept: { trailers.x-after: null } }";
  writeFiles(folder, { "copied.yaml": `${waiver}\n${other}` });
  expect((await cli(["report", "r.jsonl", "--waivers", "copied.yaml"], folder)).exitCode).toBe(0);
});

test("search, filters and the grid work from the keyboard", async (context) => {
  const { page, complaints } = await openPage(context, path);
  await page.keyboard.type("/PROXY eats");
  expect(await page.locator(".list a").count()).toBe(1);
  await page.getByRole("searchbox").fill("lookup");
  await page.keyboard.press("Enter");
  await page.keyboard.press("2");
  await page.waitForSelector(".grid");
  expect(await page.locator("[scope=row]").allTextContents()).toEqual(["Mine/lookup"]);
  expect(await page.locator(".cell").allTextContents()).toEqual(["✓ 1", "✓ 2", "✓ 2", "✓ 2", "✓ 2", "✕ 2"]);
  await page.getByLabel("columns").selectOption("server");
  await page.getByLabel("transport").selectOption("grpc-web-h2");
  expect(await page.locator("[scope=col]").allTextContents()).toEqual(["1 case", "planted", "reference"]);
  await page.locator(".cell").first().press("Enter");
  await page.locator(".opened a").press("Enter");
  await page.getByText("Errors reach the caller").waitFor();
  await page.getByLabel("transport").selectOption("grpc-h2");
  expect(await page.locator(".list h2").allTextContents()).toEqual(["Problems1"]);
  expect(complaints).toEqual([]);
});

test("it follows the reader's colours and fits a phone", async (context) => {
  const { page } = await openPage(context, path, "#q=lookup", {
    colorScheme: "dark",
    viewport: { width: 360, height: 700 },
  });
  const background = () => page.evaluate("getComputedStyle(document.body).backgroundColor");
  expect(await background()).toBe("rgb(15, 18, 23)");
  await page.getByRole("button", { name: "Theme" }).click();
  expect(await background()).toBe("rgb(245, 246, 248)");
  expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(360);
});

test("its policy lets no other script run", async (context) => {
  const file = join(scratch(), "r.html");
  writeFileSync(file, `${readFileSync(path, "utf8")}<script>document.title = "taken"</script>`);
  const { page, complaints } = await openPage(context, file);
  expect(await page.title()).toBe("rpc-parity: failed");
  expect(complaints.join()).toContain("Content Security Policy");
});

test("a green run says what it did not check", async (context) => {
  const places = ["a", "b"].map((client) => ({ client, server: "reference", transport: "grpc-h2" }));
  const report = madeReport({ places, seen: ({ client }) => (client === "b" ? { skipped: "no compiler" } : {}) });
  report.judgement.normalisers.push({ header: "x-id", reason: "made up per call" });
  const { page } = await openPage(context, pageOf(report), "#view=unchecked");
  expect(await page.locator("h1").textContent()).toBe("PassedNo findings");
  expect(await page.locator("main li").allTextContents()).toEqual([
    "1 run: no compiler",
    "1 run had no other run to be compared with",
    expect.stringContaining("keeps no journal"),
    "header x-id: made up per call",
  ]);
});

test("50,000 runs make a small file and a small document, and the last case can be found", async (context) => {
  const file = pageOf(largeReport(50_000));
  expect(statSync(file).size).toBeLessThan(200_000);
  const { page } = await openPage(context, file, "#view=cases");
  expect(await page.locator("#app *").count()).toBeLessThan(3000);
  await page.getByRole("button", { name: "Show more (850 left)" }).click();
  expect(await page.locator("[scope=row]").count()).toBe(300);
  await page.getByRole("searchbox").fill("case-999");
  expect(await page.locator(".cell").allTextContents()).toEqual(Array(5).fill("✓ 10"));
});
