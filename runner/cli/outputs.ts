// The files that a command writes.
import {
  accessSync,
  constants,
  createWriteStream,
  mkdirSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
} from "node:fs";
import { dirname, resolve } from "node:path";
import { pipeline } from "node:stream/promises";
import { InputError } from "../input/input-error.js";
import type { Report } from "../report/report.js";
import type { OutputFlags } from "./flags.js";

type Render = (report: Report) => Iterable<string>;

const FORMATS: Record<keyof OutputFlags, () => Promise<Render>> = {
  reportJson: async () => (await import("../report/json.js")).jsonReport,
  junit: async () => (await import("../report/junit.js")).junitReport,
  html: async () => (await import("../report/html.js")).htmlReport,
  markdown: async () => (await import("../report/markdown.js")).markdownReport,
};

function requested(flags: OutputFlags): { path: string; load: () => Promise<Render> }[] {
  return Object.entries(FORMATS).flatMap(([flag, load]) => {
    const path = flags[flag as keyof OutputFlags];
    return path === undefined ? [] : [{ path, load }];
  });
}

/** Refuses, before anything runs, a path that cannot be written or that `others` use too. */
export function checkOutputs(flags: OutputFlags & { record?: string }, others: string[] = []): void {
  const taken = new Set(others.map((path) => resolve(path)));
  for (const path of [
    ...requested(flags).map((output) => output.path),
    ...(flags.record === undefined ? [] : [flags.record]),
  ]) {
    if (taken.has(resolve(path)))
      throw new InputError(`${path}: the command names this file twice, and would write over it`);
    taken.add(resolve(path));
    checkWritable(path);
  }
}

export function checkWritable(path: string): void {
  try {
    const existing = statSync(resolve(path), { throwIfNoEntry: false });
    if (existing?.isDirectory()) throw new Error("it is a folder");
    if (existing) accessSync(path, constants.W_OK);
    if (existing && !existing.isFile()) return;
    mkdirSync(dirname(path), { recursive: true });
    accessSync(dirname(path), constants.W_OK);
  } catch (error) {
    throw cannotWrite(path, error);
  }
}

export async function writeOutputs(report: Report, flags: OutputFlags): Promise<void> {
  for (const { path, load } of requested(flags)) await replaceFile(path, (await load())(report));
}

/** Writes beside the file and then renames, so that a failure leaves the earlier file as it was. */
export async function replaceFile(path: string, pieces: Iterable<string>): Promise<void> {
  const existing = statSync(path, { throwIfNoEntry: false });
  // A device or a pipe, such as /dev/stdout, cannot be renamed over.
  if (existing && !existing.isFile()) return pipeline(pieces, createWriteStream(path));
  const target = existing ? realpathSync(path) : path;
  const draft = `${target}.${process.pid}.tmp`;
  try {
    await pipeline(pieces, createWriteStream(draft, { mode: existing?.mode }));
    renameSync(draft, target);
  } catch (error) {
    rmSync(draft, { force: true });
    throw cannotWrite(path, error);
  }
}

function cannotWrite(path: string, error: unknown): InputError {
  return new InputError(`${path}: cannot write this file: ${(error as Error).message}`);
}
