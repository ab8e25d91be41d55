// Merges causes from different cases into findings, so that one fault is read once.
import { canonical, type Json } from "../../recording/json.js";
import type { CaseRecord, Coordinates } from "../../recording/records.js";
import { selects, type Waiver, type WaiverEntry, type Where } from "../../recording/waiver.js";
import { abbreviate } from "./abbreviate.js";
import { type Cause, isStatusPath } from "./causes.js";
import type { Deviation, JudgedRun } from "./deviation.js";
import { type Difference, type Example, type Finding, failsTheRun } from "./finding.js";
import { type CoordinateSet, coordinateSet, describeRuns, except } from "./where.js";

/** A finding, and the coordinates at which it has and has not been seen. */
interface PendingFinding {
  finding: Finding;
  shown: CoordinateSet;
  spared: CoordinateSet;
  agreeing: CoordinateSet;
  waivers: Map<string, WaiverEntry>;
}

export class FindingCollector {
  private readonly byKey = new Map<string | Waiver, PendingFinding[]>();

  /** `everyone` is every judged run of the case. */
  add(cause: Cause, record: CaseRecord, everyone: JudgedRun[]): Finding {
    const [first] = cause.deviations;
    const affected = new Set(cause.judgedRuns);
    const others = everyone.filter((judged) => !affected.has(judged));
    const [shown, spared] = [coordinatesOf(cause.judgedRuns), coordinatesOf(first.unstable ? [] : others)];
    const key = first.waiver ?? groupingKey(cause);
    const alike = this.byKey.getOrInsert(key, []);
    let pending = alike.find((each) => first.waiver ?? first.unstable ?? fitsWith(each, shown, spared));
    if (!pending) {
      pending = { finding: newFinding(cause, record), shown, spared, agreeing: new Map(), waivers: new Map() };
      alike.push(pending);
    }
    // A call that hung or was never made has met no expectation.
    const meetsIt = ({ deviations }: JudgedRun): boolean =>
      deviations.every(({ path }) => path !== first.path && path !== "outcome");
    const agreeing = first.partners ?? others.filter(meetsIt);
    addAll(pending.shown, shown);
    addAll(pending.spared, spared);
    addAll(pending.agreeing, coordinatesOf(first.unstable ? [] : agreeing));
    addTrace(pending.finding.example, cause, record);
    pending.finding.runCount += cause.judgedRuns.length;
    if (pending.finding.cases.at(-1) !== record.name) pending.finding.cases.push(record.name);
    if (!first.waiver) suggestWaiver(pending.waivers, cause, record);
    return pending.finding;
  }

  finish(): Finding[] {
    const rank = (finding: Finding): number => (failsTheRun(finding) ? 0 : finding.waived ? 2 : 1);
    return [...this.byKey.values()]
      .flat()
      .map(complete)
      .sort((a, b) => rank(a) - rank(b));
  }
}

/** Causes with the same key are one finding, provided that they also show at the same coordinates. */
function groupingKey(cause: Cause): string {
  const [{ path, kind, level, unstable = false, tie = false, value, rule = null }] = cause.deviations;
  // Codes go wrong for many unrelated reasons, so there the code and the rule have to agree as well.
  const particulars = isStatusPath(path) ? [value, rule] : [];
  return canonical([kind, level, unstable, tie, cause.category, cause.judgedRuns[0].run.known ?? null, ...particulars]);
}

function fitsWith(pending: PendingFinding, shown: CoordinateSet, spared: CoordinateSet): boolean {
  const meet = (a: CoordinateSet, b: CoordinateSet): boolean => [...a.keys()].some((key) => b.has(key));
  return meet(shown, pending.shown) && !meet(shown, pending.spared) && !meet(spared, pending.shown);
}

function coordinatesOf(judgedRuns: JudgedRun[]): CoordinateSet {
  return coordinateSet(judgedRuns.map(({ run }) => run.at));
}

function addAll(set: CoordinateSet, more: CoordinateSet): void {
  for (const [key, at] of more) set.set(key, at);
}

function newFinding({ deviations, judgedRuns: [judged] }: Cause, record: CaseRecord): Finding {
  const [first, ...rest] = deviations;
  const differenceOf = ({ path, value, reference, note, otherValues }: Deviation): Difference => ({
    path,
    value,
    reference,
    note:
      [note, otherValues && `also seen: ${otherValues.map(canonical).join(", ")}`].filter(Boolean).join("; ") ||
      undefined,
  });
  const known = judged.run.known && { reason: `listed as known ${judged.run.known}` };
  return {
    kind: first.kind,
    level: first.level,
    rule: first.rule,
    waived: first.waiver ? { reason: first.waiver.reason, source: first.waiver.source } : known,
    unstable: first.unstable ?? false,
    tie: first.tie ?? false,
    where: [],
    elsewhere: [],
    cases: [],
    runCount: 0,
    differences: [differenceOf(first), ...rest.map(differenceOf)],
    example: exampleOf(judged, first.path, record),
    suggestedWaivers: [],
    outdatedWaiver: deviations.find(({ outdatedWaiver }) => outdatedWaiver)?.outdatedWaiver?.source,
  };
}

function exampleOf({ run, observations }: JudgedRun, path: string, record: CaseRecord): Example {
  const index = record.call ? 0 : Number(/^calls\[(\d+)\]/.exec(path)?.[1]);
  const call = observations[0]?.calls[index];
  const journal = call?.journal && Object.entries(call.journal).filter(([, value]) => value !== undefined);
  return {
    run: run.name,
    at: run.at,
    pattern: record.pattern ?? record.name,
    source: record.source,
    call: record.call || !call ? undefined : call.step ? `${call.method} (${call.step})` : call.method,
    journal: journal && Object.fromEntries(journal.map(([key, value]) => [key, abbreviate(value as Json)])),
    trace: call?.trace,
  };
}

/** Only a reference side traces, so an example without a trace takes that of another of the runs. */
function addTrace(example: Example, { judgedRuns, deviations: [{ path }] }: Cause, record: CaseRecord): void {
  const traced = judgedRuns.find(({ observations }) => observations[0]?.calls.some((call) => call.trace));
  if (example.trace || !traced) return;
  example.trace = exampleOf(traced, path, record).trace;
  example.tracedRun = traced.run.name;
}

/** Cases with the same values share an entry. */
function suggestWaiver(entries: Map<string, WaiverEntry>, { deviations }: Cause, { name }: CaseRecord): void {
  const byPath = (list: Deviation[], pick: (deviation: Deviation) => Json): Record<string, Json> =>
    Object.fromEntries(list.map((deviation) => [deviation.path, pick(deviation)]));
  const accept = byPath(deviations, ({ value, reference, unstable, otherValues = unstable ? [reference] : [] }) =>
    otherValues.length > 0 ? { anyOf: [value, ...otherValues] } : value,
  );
  // A broken rule is waived before the runs are compared, so `elsewhere` would never be checked for it.
  const compared = deviations.filter(({ partners, rule }) => partners && rule === undefined);
  const elsewhere = compared.length > 0 ? byPath(compared, ({ reference }) => reference) : undefined;
  const key = canonical([accept, elsewhere ?? null]);
  const entry = entries.getOrInsert(key, {
    case: [],
    where: [],
    accept,
    elsewhere,
    intermittent: deviations[0].unstable,
  });
  if (entry.case.at(-1) !== name) entry.case.push(name);
}

function complete({ finding, shown, spared, agreeing, waivers }: PendingFinding): Finding {
  finding.where = describeRuns([...shown.values()], except(spared, shown));
  finding.elsewhere = describeRuns(except(agreeing, shown), [
    ...shown.values(),
    ...except(spared, new Map([...agreeing, ...shown])),
  ]);
  const where = finding.where.map((each) => ({ ...soleImplementations(each, [...shown.values()]), ...each }));
  finding.suggestedWaivers = [...waivers.values()].map((entry) => ({ ...entry, where }));
  return finding;
}

/** A waiver made in a run of one implementation must not cover the same fault in the next one added. */
function soleImplementations(selector: Where, shown: Coordinates[]): Where {
  const inside = shown.filter((at) => selects(selector, at));
  return Object.fromEntries(
    (["client", "server"] as const).flatMap((role) => {
      const [name, ...others] = new Set(inside.map((at) => at[role]));
      return name === undefined || others.length > 0 ? [] : [[role, [name]]];
    }),
  );
}
