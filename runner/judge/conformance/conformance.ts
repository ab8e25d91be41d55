// Everything that one attempt can get wrong by itself, with no other run to compare it with.
import type { Rules } from "../../recording/header.js";
import type { Json } from "../../recording/json.js";
import type { Call, Observation } from "../../recording/observation.js";
import type { CaseRecord, Coordinates, JournalExpectation, Outcome } from "../../recording/records.js";
import type { Mismatch } from "../findings/deviation.js";
import { isSilent } from "../normalisers/telemetry-view.js";
import { ResultCheck } from "./expected-result.js";

export function mismatchesOf(
  outcome: Exclude<Outcome, { kind: "errored" }>,
  record: CaseRecord,
  at: Coordinates,
  rules: Rules,
): Mismatch[] {
  if (outcome.kind === "hung") {
    const note = `still open after ${Math.round(outcome.waitedMs / 1000)} s${outcome.context ? `: ${outcome.context}` : ""}`;
    return [
      { path: "outcome", value: "never ended", reference: "ends", note, level: "must", rule: record.expectation?.rule },
    ];
  }
  if (outcome.kind === "refused") {
    return [{ path: "outcome", value: "not made", reference: "made", note: outcome.message, level: "must" }];
  }
  const [call] = outcome.observation.calls;
  if (!record.call || !call) return scenarioMismatches(outcome.observation);
  const { expectation, expectedJournal } = record;
  return [
    ...(expectation ? new ResultCheck(expectation, record.call, at, rules).against(call) : []),
    ...(expectedJournal && !rules.compat ? journalMismatches(call, expectedJournal) : []),
    ...wireMismatches(call, rules),
  ];
}

function scenarioMismatches({ calls, result, telemetry, unmet = [] }: Observation): Mismatch[] {
  const nothing = (path: string, reference: string): Mismatch => ({ path, value: null, reference, level: "must" });
  return [
    ...unmet.map(({ expected, ...seen }): Mismatch => ({ ...seen, reference: expected, level: "must" })),
    ...(calls.length === 0 && result === undefined ? [nothing("calls", "at least one recorded call")] : []),
    ...(telemetry && isSilent(telemetry) ? [nothing("telemetry", "spans or metrics, which were asked for")] : []),
  ];
}

function journalMismatches({ journal }: Call, expected: JournalExpectation): Mismatch[] {
  const { level, rule } = expected;
  if (!journal || level === "parity") return [];
  const unequal = (field: string, value: Json | undefined, reference: Json | undefined, note?: string): Mismatch[] =>
    reference === undefined || value === reference
      ? []
      : [{ path: `journal.${field}`, value: value ?? null, reference, note, level, rule }];
  if (!journal.ran) return unequal("ran", false, expected.ran);
  const bound = expected.maxResponsesSent;
  return [
    ...unequal("ran", true, expected.ran),
    ...unequal("cancelled", journal.cancelled, expected.cancelled),
    ...unequal("inputEnd", journal.inputEnd, expected.inputEnd),
    ...(bound !== undefined && journal.responsesSent > bound
      ? unequal("responsesSent", `over ${bound}`, `at most ${bound}`, `it was ${journal.responsesSent}`)
      : []),
  ];
}

function wireMismatches({ complaints = [] }: Call, { compat }: Rules): Mismatch[] {
  return complaints
    .filter(({ beyondCompat, compatOnly }) => !(compat ? beyondCompat : compatOnly))
    .map(({ check, message, level, rule }) => ({
      path: `wire.${check}`,
      value: message,
      reference: null,
      level,
      rule,
    }));
}
