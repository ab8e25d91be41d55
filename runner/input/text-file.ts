import { closeSync, openSync, readSync } from "node:fs";
import { causeOf, InputError } from "./input-error.js";
import { noteInput } from "./used-files.js";

/** Reads UTF-8 text of at most `maxMiB`, without its byte order mark and with every line ending as `\n`. */
export function readTextFile(path: string, maxMiB: number): string {
  noteInput(path);
  return readTextToRewrite(path, maxMiB);
}

/** As `readTextFile`, for a file that is an output and so no input. */
export function readTextToRewrite(path: string, maxMiB: number): string {
  const maxBytes = maxMiB * 1024 * 1024;
  const bytes = readAtMost(path, maxBytes + 1);
  if (bytes.length > maxBytes) throw new InputError(`${path}: the file is larger than the limit of ${maxMiB} MiB.`);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes).replace(/\r\n?/g, "\n");
  } catch {
    throw new InputError(`${path}: the file is not UTF-8 text. Save it with the encoding UTF-8.`);
  }
}

// The size is not asked for first, because a pipe has none.
function readAtMost(path: string, count: number): Uint8Array {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(path, "r");
    const buffer = Buffer.allocUnsafe(count);
    let length = 0;
    for (let read = -1; read !== 0 && length < count; length += read) {
      read = readSync(descriptor, buffer, length, count - length, null);
    }
    return buffer.subarray(0, length);
  } catch (error) {
    const cause = (error as NodeJS.ErrnoException).code === "EISDIR" ? "it is a folder" : causeOf(error);
    throw new InputError(`${path}: cannot read the file: ${cause}.`);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}
