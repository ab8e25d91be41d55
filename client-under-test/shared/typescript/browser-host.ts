// The process's half of a browser client: it hands each call to a page in headless Chromium.
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { fromBinary, toBinary } from "@bufbuild/protobuf";
import type { BrowserType, Page } from "playwright-core";
import {
  ClientCompatRequestSchema,
  ClientResponseResultSchema,
} from "../../../runner/gen/connectrpc/conformance/v1/client_compat_pb.js";
import { runClientProgram } from "../../../runner/program/client-program.js";
import { listenOnLoopback } from "../../../server-under-test/shared/typescript/listen.js";
import type { PageGlobals, PageSettings } from "./browser-page.js";
import { authority } from "./server-address.js";
import { Slots } from "./slots.js";

/** Chromium queues further HTTP/1.1 requests to a host, and their timeouts and cancel timers would run meanwhile. */
const CALLS_PER_SERVER = 6;

const CHROMIUM_FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--no-proxy-server",
  // A page cannot be given a certificate to trust, and this one calls nothing but the server under test.
  "--ignore-certificate-errors",
];

/** The program's arguments are Chromium's path and a folder in which playwright-core is installed. */
export async function runBrowserClient(pageScript: URL, settings: PageSettings = {}): Promise<void> {
  const [chromiumPath, playwrightFolder] = process.argv.slice(2);
  if (!chromiumPath || !playwrightFolder) throw new Error("expected two arguments: CHROMIUM PLAYWRIGHT_FOLDER");
  const page = await openPage(chromiumPath, playwrightFolder, pageScript);
  const slots = new Slots(CALLS_PER_SERVER);
  await runClientProgram((request) =>
    slots.hold(authority(request), async () => {
      const encoded = toBinary(ClientCompatRequestSchema, request).toBase64();
      const result = await page.evaluate((args) => (globalThis as unknown as PageGlobals).makeCall(...args), [
        encoded,
        settings,
      ] as const);
      return fromBinary(ClientResponseResultSchema, Uint8Array.fromBase64(result));
    }),
  );
}

async function openPage(executablePath: string, playwrightFolder: string, script: URL): Promise<Page> {
  const chromium: BrowserType = createRequire(resolve(playwrightFolder, "package.json"))("playwright-core").chromium;
  // Playwright kills Chromium when this process exits. If it is killed, Chromium sees their pipe close and quits.
  process.once("SIGTERM", () => process.exit(143));
  const browser = await chromium.launch({ executablePath, args: CHROMIUM_FLAGS, handleSIGTERM: false });
  const page = await browser.newPage();
  await page.goto(await serveEmptyPage());
  await page.addScriptTag({ content: readFileSync(script, "utf8") });
  return page;
}

/** The page needs an origin on loopback, from which its calls are ordinary cross-origin requests. */
async function serveEmptyPage(): Promise<string> {
  const server = createServer((_, response) => response.setHeader("content-type", "text/html").end("<!doctype html>"));
  const { host, port } = await listenOnLoopback(server);
  return `http://${host}:${port}/`;
}
