// `rpc-parity/testing`: parity tests for node:test.
import { test } from "node:test";
import { assertParity } from "./check-parity.js";
import type { ParityOptions } from "./parity-options.js";
import { notesOn } from "./parity-result.js";

export * from "./parity.js";

/** Declares a test that plays the scenario on every transport, and fails if they differ. */
export function transportParityTest<Context = unknown>(name: string, options: ParityOptions<Context>): Promise<void> {
  return test(name, async (context) => {
    for (const note of notesOn(await assertParity(name, options))) context.diagnostic(note);
  });
}
