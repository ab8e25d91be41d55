import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

let parent: string | undefined;

/** An empty folder. All are inside one, which goes when the command ends, even if that is by a signal. */
export function temporaryFolder(purpose: string): string {
  if (parent === undefined) {
    const made = mkdtempSync(join(tmpdir(), "rpc-parity-"));
    process.on("exit", () => rmSync(made, { recursive: true, force: true, maxRetries: 3 }));
    parent = made;
  }
  return mkdtempSync(join(parent, `${purpose}-`));
}
