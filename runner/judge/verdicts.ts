// Gives each planned run of a judged case its one verdict.
import { overlaps } from "../recording/json.js";
import type { RunRecord } from "../recording/records.js";
import type { CaseJudgement } from "./case-judge.js";
import type { Deviation, JudgedRun } from "./findings/deviation.js";
import type { Difference, Verdict, VerdictOutcome } from "./findings/finding.js";

type Decision = Pick<Verdict, "outcome" | "reason" | "missed" | "unsupported" | "trace" | "excused">;

const NEVER_ATTEMPTED = "the run ended before this was attempted";

export function verdictsOf(judgement: CaseJudgement): Map<RunRecord, Verdict> {
  const { name, subject, further } = judgement.record;
  const tied = tiedPartners(judgement);
  const nothingToJudgeBy = judgement.record.expectsNothing && judgement.notCompared === judgement.judgedRuns.size;
  const decide = (run: RunRecord): Decision => {
    if (run.skipped)
      return { outcome: "skipped", reason: run.skipped, missed: run.required, unsupported: run.unsupported };
    const judged = judgement.judgedRuns.get(run);
    if (judged?.deviations.length === 0 && nothingToJudgeBy) {
      const reason = `${run.required ? name : "the case"} expects nothing, and has no second run to be compared with`;
      return { outcome: "skipped", reason, missed: run.required };
    }
    const error = judgement.errors.get(run);
    const decision = judged && decisionOn(judged, tied.get(judged));
    const excused = judged ? excusedOf(judged) : [];
    // A repeat that went wrong has confirmed nothing.
    if (decision && (!error || decision.outcome === "failed"))
      return { ...decision, ...(excused.length > 0 && { excused }) };
    return { outcome: "errored", reason: error?.message ?? NEVER_ATTEMPTED, missed: error ? error.unsent : true };
  };
  return new Map(
    judgement.runs.map((run) => [run, { name: run.name, case: name, subject, at: run.at, further, ...decide(run) }]),
  );
}

/** A tie names no odd one out, so its other side fails as well. */
function tiedPartners({ causes }: CaseJudgement): Map<JudgedRun, Deviation> {
  const tied = new Map<JudgedRun, Deviation>();
  for (const { deviations } of causes) {
    const [first] = deviations;
    const mirrored = { ...first, value: first.reference, reference: first.value, note: undefined };
    for (const partner of first.tie ? (first.partners ?? []) : []) tied.set(partner, mirrored);
  }
  return tied;
}

/** What was set aside as late, less what the attempts that count show as well. */
function excusedOf({ excused, deviations }: JudgedRun): Difference[] {
  return excused.filter(({ path }) => deviations.every((deviation) => !overlaps(deviation.path, path)));
}

function decisionOn({ run, deviations: own, observations }: JudgedRun, tie: Deviation | undefined): Decision {
  const deviations = tie ? [...own, tie] : own;
  if (deviations.length === 0) return { outcome: run.known === "failing" ? "passed-unexpectedly" : "passed" };
  const charged = deviations.filter(({ waiver }) => !waiver?.excusesPartner);
  const trace = observations[0]?.calls[0]?.trace;
  return { outcome: outcomeOf(charged, run), reason: charged.map(reasonOf).join("\n") || undefined, trace };
}

function outcomeOf(charged: Deviation[], { known }: RunRecord): VerdictOutcome {
  if (charged.length === 0) return "passed";
  if (known) return "failed-as-expected";
  if (charged.some(({ level, waiver }) => level === "must" && !waiver)) return "failed";
  return charged.some(({ waiver }) => waiver) ? "failed-as-expected" : "passed";
}

function reasonOf({ path, value, reference, kind, unstable, level, note }: Deviation): string {
  const [ours, theirs] = [value, reference].map((each) => (each === null ? "nothing" : JSON.stringify(each)));
  const contrast = unstable ? "and in another attempt" : kind === "parity" ? "where other runs have" : "expected";
  const text = path.startsWith("wire.") ? `${path}: ${value}` : `${path}: got ${ours}, ${contrast} ${theirs}`;
  return `${level === "should" ? "warning: " : ""}${text}${note ? ` (${note})` : ""}`;
}
