import type { Readable } from "node:stream";
import { inertLines } from "../../report/common/text.js";

const MAX_ECHOED_MIB = 8;

/** Passes a program's log on as text, up to a limit that keeps a flood from burying the report. */
export function echoStderr(label: string, stderr: Readable): void {
  let passed = 0;
  // Only whole lines go out: two harmless halves could make a command to the terminal's or the log's reader.
  let unfinished = "";
  const flush = (): void => {
    if (unfinished !== "") process.stderr.write(`${inertLines(unfinished)}\n`);
    unfinished = "";
  };
  const echo = (text: string): void => {
    const end = text.lastIndexOf("\n") + 1;
    if (end > 0) process.stderr.write(inertLines(unfinished + text.slice(0, end)));
    unfinished = end > 0 ? text.slice(end) : unfinished + text;
    passed += text.length;
    if (passed < MAX_ECHOED_MIB * 1024 * 1024) return;
    stderr.off("data", echo);
    flush();
    process.stderr.write(`${label} has written over ${MAX_ECHOED_MIB} MiB to stderr; the rest is not shown\n`);
  };
  stderr.on("data", echo).on("close", flush);
}
