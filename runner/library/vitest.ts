// `rpc-parity/vitest`: parity tests for Vitest.
import { test } from "vitest";
import { assertParity } from "./check-parity.js";
import type { ParityOptions } from "./parity-options.js";
import { notesOn } from "./parity-result.js";

export * from "./parity.js";

/** Declares a test that plays the scenario on every transport, and fails if they differ. */
export function transportParityTest<Context = unknown>(name: string, options: ParityOptions<Context>): void {
  // Each transport has its own limit. Vitest's would end the test first, without saying which one hung.
  test(name, { timeout: 0 }, async ({ annotate }) => {
    for (const note of notesOn(await assertParity(name, options))) await annotate(note);
  });
}
