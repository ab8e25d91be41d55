// Writing to stdout and stderr, such that text that is lost is an error.
import { fstatSync, writeFileSync } from "node:fs";
import { causeOf, InputError } from "../../input/input-error.js";

let lost: InputError | undefined;

/** A failure waits for `flushed`, so that the files are still written. */
export function print(text: string): void {
  printTo(1, text).catch(noteLoss);
}

export async function printTo(descriptor: 1 | 2, text: string): Promise<void> {
  // Node's stream takes a write to a file for whole when the disk had room for only a part.
  if (fstatSync(descriptor).isFile()) return writeFileSync(descriptor, text);
  const stream = descriptor === 1 ? process.stdout : process.stderr;
  return new Promise((resolve, reject) => stream.write(text, (error) => (error ? reject(error) : resolve())));
}

/** Waits until both streams have taken what was written, and rejects if stdout lost any of it. */
export async function flushed(): Promise<void> {
  await Promise.allSettled([printTo(1, ""), printTo(2, "")]);
  if (lost) throw lost;
}

/** Without a listener, a failed write is an uncaught exception. What is lost on stderr is no part of a result. */
export function watchStandardStreams(): void {
  process.stdout.on("error", () => {});
  process.stderr.on("error", () => {});
}

function noteLoss(error: unknown): void {
  lost ??= new InputError(`cannot write to stdout: ${causeOf(error)}`);
}
