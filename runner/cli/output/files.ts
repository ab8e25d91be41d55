// The files that a command writes.
import { accessSync, constants, createWriteStream, mkdirSync, renameSync, rmSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { pipeline } from "node:stream/promises";
import { descriptorOf } from "../../input/file-identity.js";
import { causeOf, InputError, orInputError } from "../../input/input-error.js";
import { noteOutput, outputTarget } from "../../input/used-files.js";
import type { Report } from "../../report/common/report.js";
import { FORMATS, type Format, type OutputFlags } from "../../report/formats.js";
import { printTo } from "./standard-output.js";

function requested(flags: OutputFlags): { path: string; load: Format["load"] }[] {
  return Object.entries(FORMATS).flatMap(([flag, { load }]) => {
    const path = flags[flag as keyof OutputFlags];
    return path === undefined ? [] : [{ path, load }];
  });
}

/** Refuses, before anything runs, a path that cannot be written. From here on, none of these files can be read. */
export function checkOutputs(flags: OutputFlags & { record?: string }): void {
  for (const { path } of requested(flags)) checkOutput(path);
  if (flags.record !== undefined) checkOutput(flags.record);
}

export function checkOutput(path: string): void {
  if (path === "-") throw new InputError("-: give the name of a file, or /dev/stdout");
  const explain = (cause: string): string => cannotWrite(path, cause);
  const existing = orInputError(() => statSync(path || ".", { throwIfNoEntry: false }), explain);
  if (existing?.isDirectory() || path.endsWith("/")) throw new InputError(explain("it is a folder"));
  // What is added to loses nothing.
  if (descriptorOf(path) !== undefined) return;
  if (existing) orInputError(() => accessSync(path, constants.W_OK), explain);
  if (existing && !existing.isFile()) return;
  noteOutput(path);
  const folder = dirname(outputTarget(path));
  orInputError(() => mkdirSync(folder, { recursive: true }), explain);
  orInputError(() => accessSync(folder, constants.W_OK), explain);
}

/** One that fails does not cost the others. */
export async function writeOutputs(report: Report, flags: OutputFlags): Promise<void> {
  const failures: unknown[] = [];
  for (const { path, load } of requested(flags)) {
    await writeOutput(path, (await load())(report)).catch((error) => failures.push(error));
  }
  if (failures.length > 0) throw failures[0];
}

export async function writeOutput(path: string, pieces: Iterable<string>): Promise<void> {
  const [descriptor, target] = [descriptorOf(path), outputTarget(path)];
  try {
    const existing = statSync(target, { throwIfNoEntry: false });
    if (descriptor === 1 || descriptor === 2) for (const piece of pieces) await printTo(descriptor, piece);
    else if (descriptor !== undefined || existing?.isFile() === false) await append(path, pieces);
    else await replace(target, pieces, existing?.mode);
  } catch (error) {
    throw error instanceof Error && "code" in error ? new InputError(cannotWrite(path, causeOf(error))) : error;
  }
}

/** A device, a pipe, or a file that the caller has open must not be renamed over. */
function append(path: string, pieces: Iterable<string>): Promise<void> {
  return pipeline(pieces, createWriteStream(path, { flags: "a" }));
}

/** Writes beside the file and then renames, so that a failure leaves the earlier file as it was. */
async function replace(target: string, pieces: Iterable<string>, mode: number | undefined): Promise<void> {
  const draft = `${target}.${process.pid}.tmp`;
  try {
    await pipeline(pieces, createWriteStream(draft, { mode }));
    renameSync(draft, target);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}

export function cannotWrite(path: string, cause: string): string {
  return `${path}: cannot write this file: ${cause}`;
}
