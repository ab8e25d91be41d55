// Reads each output with the kind of program that it is written for.
import { pathToFileURL } from "node:url";
import { type Browser, type BrowserContextOptions, chromium } from "playwright-core";
import { SaxesParser } from "saxes";
import { afterAll, type TestContext } from "vitest";
import which from "which";

const CHROMIUM =
  process.env.RPC_PARITY_CHROMIUM ??
  ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"]
    .map((name) => which.sync(name, { nothrow: true }))
    .find(Boolean);

let browser: Promise<Browser> | undefined;
afterAll(async () => (await browser)?.close());

/** `complaints` gathers errors, policy violations, dialogs, and requests for anything but the file. */
export async function openPage({ skip }: TestContext, path: string, hash = "", options: BrowserContextOptions = {}) {
  if (!CHROMIUM && process.env.CI === "true")
    throw new Error("CI needs Chromium on the PATH or in RPC_PARITY_CHROMIUM");
  skip(!CHROMIUM, "no Chromium on the PATH or in RPC_PARITY_CHROMIUM");
  browser ??= chromium.launch({ executablePath: CHROMIUM as string });
  const page = await (await browser).newPage({ offline: true, ...options });
  // The test has its own limit.
  page.setDefaultTimeout(0);
  const url = pathToFileURL(path).href;
  const complaints: string[] = [];
  page.on("console", (message) => complaints.push(message.text()));
  page.on("pageerror", (error) => complaints.push(error.message));
  page.on("dialog", (dialog) => complaints.push(dialog.message()) && dialog.dismiss());
  page.on("request", (request) => request.url().startsWith(url) || complaints.push(request.url()));
  await page.goto(url + hash);
  await page.waitForSelector("main");
  return { page, complaints };
}

/** Throws on XML that is not well formed. */
export function xmlElements(xml: string) {
  const elements: { name: string; attributes: Record<string, string>; text: string }[] = [];
  const parser = new SaxesParser();
  parser.on("opentag", ({ name, attributes }) => elements.push({ name, attributes, text: "" }));
  parser.on("text", (text) => {
    const last = elements.at(-1);
    if (last) last.text += text;
  });
  parser.write(xml).close();
  return elements;
}

/** The lines of a log that the GitHub Actions runner would take for commands, in its present or its older syntax. */
export function workflowCommands(log: string) {
  return log.split(/\r\n|\r|\n/).flatMap((line) => {
    const [, name, list = "", message = ""] =
      /^\s*::([\w-]+) ?(.*?)::(.*)$/s.exec(line) ?? /##\[(\w+)/.exec(line) ?? [];
    const properties = list.split(",").map((pair) => pair.split(/=(.*)/s, 2).map(decodeURIComponent));
    return name ? [{ name, ...Object.fromEntries(list ? properties : []), message: decodeURIComponent(message) }] : [];
  });
}

/** What a browser shows for HTML that has no tags. */
export function shownText(html: string) {
  return xmlElements(`<text>${html}</text>`)[0]?.text;
}
