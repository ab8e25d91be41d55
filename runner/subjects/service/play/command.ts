// Runs a step's command to its end.
import { Child, type Launch } from "../../../process/child.js";
import type { Json } from "../../../recording/json.js";

const OUTPUT_LIMIT_MIB = 16;
const LONGEST_SHOWN = 2000;

/** Gives its stdout as JSON, if that is wanted. A failure's message has the end of its stderr. */
export async function runCommand(launch: Launch, wantsJson: boolean, signal: AbortSignal): Promise<Json> {
  const child = new Child(launch);
  child.stdin.end();
  const chunks: Buffer[] = [];
  let size = 0;
  const flooded = (): boolean => size > OUTPUT_LIMIT_MIB * 1024 * 1024;
  const kill = (): void => void child.kill();
  child.stdout.on("data", (chunk: Buffer) => {
    if (!wantsJson) return;
    size += chunk.length;
    if (flooded()) kill();
    else chunks.push(chunk);
  });
  signal.addEventListener("abort", kill);
  const exit = await child.exited;
  signal.removeEventListener("abort", kill);
  if (flooded()) throw new Error(child.report(`printed more than ${OUTPUT_LIMIT_MIB} MiB`));
  if (!exit.clean) throw new Error(child.report(exit.description));
  if (!wantsJson) return null;
  const output = new TextDecoder().decode(Buffer.concat(chunks));
  try {
    return JSON.parse(output);
  } catch {
    // Shown whole or not at all: part of a secret, as the parser's own message may quote, would not be recognised.
    const shown = output.length > LONGEST_SHOWN ? `${output.length} characters` : JSON.stringify(output);
    throw new Error(child.report(`has to print JSON, and printed ${shown}`));
  }
}
