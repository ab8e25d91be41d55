import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { orInputError } from "../input/input-error.js";

let parent: string | undefined;

/** An empty folder. All are inside one, which goes when the command ends, even if that is by a signal. */
export function temporaryFolder(purpose: string): string {
  return folderIn(ensureTemporarySpace(), purpose);
}

/** Programs and loaders need such space too, and without it would fail in ways that pass for findings. */
export function ensureTemporarySpace(): string {
  if (parent === undefined) {
    const made = folderIn(resolve(tmpdir()), "rpc-parity");
    process.on("exit", () => rmSync(made, { recursive: true, force: true, maxRetries: 3 }));
    parent = made;
  }
  return parent;
}

function folderIn(place: string, name: string): string {
  const explain = (cause: string): string =>
    `${place}: cannot make a temporary folder: ${cause}. TMPDIR can name another place.`;
  return orInputError(() => mkdtempSync(join(place, `${name}-`)), explain);
}
