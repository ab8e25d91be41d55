// `--html`: one file that holds the page's code, its style and the run. No text of the run is ever part of its markup.
import { hash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { packageRoot } from "../../input/package-root.js";
import type { Report } from "../common/report.js";
import { totalLines } from "../common/summary.js";
import { pageModel } from "./page-data.js";

export function* htmlReport(report: Report): Generator<string> {
  const built = (name: string): string => readFileSync(join(packageRoot, "dist", "report-page", name), "utf8");
  const [script, style] = [built("main.js"), built("style.css")];
  const allowed = (text: string): string => `'sha256-${hash("sha256", text, "base64")}'`;
  const policy = [
    "default-src 'none'",
    `script-src ${allowed(script)}`,
    `style-src ${allowed(style)}`,
    "base-uri 'none'",
    "form-action 'none'",
    "require-trusted-types-for 'script'",
  ];
  const title = `rpc-parity: ${report.judgement.green ? "passed" : "failed"}`;
  yield `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<style>${style}</style>
<body>
<div id="app">
<h1>${title}</h1>
<p>${totalLines(report.judgement).join("<br>")}</p>
<p>The details need JavaScript. If they do not appear, download this file and open it from your disk.</p>
</div>
<script id="model" type="application/gzip">${gzipSync(JSON.stringify(pageModel(report))).toString("base64")}</script>
<script>${script}</script>
</html>
`;
}
