// What went wrong in a generated case, in terms that hold from one case to the next.
import type { CaseJudgement } from "../../judge/case-judge.js";
import { isStatusPath } from "../../judge/findings/causes.js";
import type { JudgedRun } from "../../judge/findings/deviation.js";
import { canonical, type Json } from "../../recording/json.js";
import type { Coordinates } from "../../recording/records.js";
import type { Waiver } from "../../recording/waiver.js";

/** One thing that is wrong with one run. */
export interface Symptom {
  category: string;
  /** The category and the kind of value, such as `status "internal"`. */
  kind: string;
  at: Coordinates;
  fails: boolean;
  /** The other side of a difference of parity. */
  partner?: { kind: string; at: Coordinates };
}

/** A program died, or broke the contract. */
export const ERRORED = "errored";
/** The values at these paths come from a short list, so another value is another fault. */
const NAMED_VALUES = /(?:^outcome|\.code|\.inputEnd|\.timeout)$/;

export function kindOfValue(path: string, value: Json): string {
  const named = NAMED_VALUES.test(path) || typeof value === "boolean" || value === null || value === "";
  return named ? canonical(value) : typeof value;
}

export function pairAndTransport({ client, server, transport }: Coordinates): string {
  return [client, server, transport].join("\n");
}

/** Equal for the same symptom on the same pair and transport. */
export function keyOf({ kind, at }: Pick<Symptom, "kind" | "at">): string {
  return `${kind}\n${pairAndTransport(at)}`;
}

/**
 * Which side of a difference is blamed depends on the other runs and on whether the case has an expectation,
 * so either side will do. A mere warning does not stand for a failure.
 */
export function isAmong(symptom: Symptom, symptoms: Symptom[]): boolean {
  const keys = [symptom, symptom.partner ?? symptom].map(keyOf);
  return symptoms.some((other) => keys.includes(keyOf(other)) && (other.fails || !symptom.fails));
}

/** Whatever else differs in a run whose ending is waived goes with that. */
export function waiverOfEnding({ deviations }: JudgedRun): Waiver | undefined {
  return deviations.find(({ path, waiver }) => waiver && isStatusPath(path))?.waiver;
}

export function symptomsOf({ causes, errors }: CaseJudgement): Symptom[] {
  const shown = causes.flatMap(({ category, judgedRuns, deviations: [first] }) => {
    const { path, value, reference, level, partners = [], waiver } = first;
    const kindOf = (seen: Json): string => `${category} ${kindOfValue(path, seen)}`;
    return (waiver ? [] : judgedRuns.filter((judged) => !waiverOfEnding(judged))).map(({ run: { at } }) => {
      const other = nearest(at, partners);
      const partner = other && { kind: kindOf(reference), at: other };
      return { category, kind: kindOf(value), at, fails: level === "must", partner };
    });
  });
  return [...shown, ...[...errors.keys()].map(({ at }) => ({ category: ERRORED, kind: ERRORED, at, fails: true }))];
}

/** One that parity compares `at` with: the same programs, or else one of them on the same transport. */
function nearest(at: Coordinates, others: JudgedRun[]): Coordinates | undefined {
  const all = others.map(({ run }) => run.at);
  return (
    all.find(({ client, server }) => client === at.client && server === at.server) ??
    all.find(
      ({ client, server, transport }) => transport === at.transport && (client === at.client || server === at.server),
    )
  );
}
