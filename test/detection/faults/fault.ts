import type { Role } from "../../../runner/plan/implementations/implementation.js";
import type { Patch } from "../bundle.js";
import type { Features } from "../trial.js";

/** One wrong behaviour, planted in the reference client or server. */
export interface Fault {
  area: string;
  side: Role;
  /** Completes the sentence that `side` starts. */
  name: string;
  patches: Patch[];
  /** The finding that has to report it: a pattern for one of its cases, and part of one of its paths. */
  finding: { case?: string; path: string };
  /** Left out, it is `plain`. */
  features?: Features;
  /** For a fault that only these extensions of the contract can show. */
  extensions?: string[];
  /** A public report of the same fault in a real implementation. */
  report?: string;
}

export function inArea(area: string, faults: Omit<Fault, "area">[]): Fault[] {
  return faults.map((fault) => ({ area, ...fault }));
}

export const CLIENT = "runner/reference/client";
export const SERVER = "runner/reference/server";
export const BOTH = "runner/reference";
export const WIRE = "runner/wire";

/** Puts `code` ahead of the one place that reads `anchor`. */
export function before(file: string, anchor: string, code: string): Patch {
  return [file, anchor, `${code}\n${anchor}`];
}

/** The same change, planted once in each side. */
export function onBothSides(fault: Omit<Fault, "area" | "side">): Omit<Fault, "area">[] {
  return [
    { side: "server", ...fault },
    { side: "client", ...fault },
  ];
}
