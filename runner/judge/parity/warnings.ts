// How a broken `should` bears on parity. It does not fail its run, so a difference at the same path still has to.
import { overlaps } from "../../recording/json.js";
import type { Deviation, JudgedRun } from "../findings/deviation.js";

export function concerns({ path: own }: Deviation, path: string): boolean {
  return overlaps(own, path) || overlaps(own.replace(/^(?:headers|trailers)\b/, "error.metadata"), path);
}

export function isWarning({ level, waiver }: Deviation): boolean {
  return level === "should" && !waiver;
}

export function warningAt({ deviations }: JudgedRun, path: string): Deviation | undefined {
  return deviations.find((deviation) => isWarning(deviation) && concerns(deviation, path));
}

/** A warning that is also a failure of parity is told once, as the failure. */
export function dropOutrankedWarnings(judged: JudgedRun): void {
  const failures = judged.deviations.filter(({ kind, waiver }) => kind === "parity" && !waiver);
  judged.deviations = judged.deviations.filter(
    (deviation) => !isWarning(deviation) || !failures.some(({ path }) => path === deviation.path),
  );
}
