// Runs the real command in a scratch folder.
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { execa } from "execa";
import { afterAll } from "vitest";
import { packageRoot } from "../../runner/input/package-root.js";

export const CLI = join(packageRoot, "dist", "rpc-parity.js");

const folders: string[] = [];
afterAll(() => {
  for (const folder of folders) rmSync(folder, { recursive: true, force: true });
});

/** A new folder that holds `files`, and is removed after the test file. */
export function scratch(files: Record<string, string> = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "rpc-parity-test-")));
  folders.push(folder);
  writeFiles(folder, files);
  return folder;
}

export function writeFiles(folder: string, files: Record<string, string>) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
}

/** Never rejects: look at `exitCode`, `stdout` and `stderr`. */
export function cli(words: string[], cwd = scratch(), env: Record<string, string | undefined> = {}) {
  // The tests may themselves be running in GitHub Actions, whose job summary is not theirs to write.
  const outsideCi = { GITHUB_ACTIONS: undefined, GITHUB_STEP_SUMMARY: undefined };
  return execa(process.execPath, [CLI, ...words], { cwd, env: { ...outsideCi, ...env }, reject: false });
}

/** As `cli`, and also gives what `--report-json` wrote. */
export async function judged(words: string[], cwd = scratch(), env: Record<string, string | undefined> = {}) {
  const path = join(scratch(), "report.json");
  const end = words.includes("--") ? words.indexOf("--") : words.length;
  const result = await cli([...words.slice(0, end), "--report-json", path, ...words.slice(end)], cwd, env);
  if (!existsSync(path)) throw new Error(`no report was written (exit ${result.exitCode}):\n${result.stderr}`);
  return {
    exitCode: result.exitCode,
    stdout: result.stdout,
    stderr: result.stderr,
    ...JSON.parse(readFileSync(path, "utf8")),
  };
}
