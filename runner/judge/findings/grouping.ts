// Merges causes from different cases into findings, so that one fault is read once.

import type { Json } from "../../recording/json.js";
import { canonical } from "../../recording/json.js";
import type { CaseRecord, Coordinates } from "../../recording/records.js";
import { selects, type Waiver, type WaiverEntry, type Where } from "../../recording/waiver.js";
import { abbreviate } from "./abbreviate.js";
import { type Cause, isStatus } from "./causes.js";
import type { Deviation, JudgedRun } from "./deviation.js";
import { type Example, type Finding, failsTheRun } from "./finding.js";
import { coordinatesKey, describeRuns } from "./where.js";

type Places = Map<string, Coordinates>;

/** A finding, and the places where it has and has not been seen. */
interface Draft {
  finding: Finding;
  shown: Places;
  spared: Places;
  agreeing: Places;
  waivers: Map<string, WaiverEntry>;
}

export class FindingCollector {
  private readonly drafts = new Map<string | Waiver, Draft[]>();

  /** `everyone` is every judged run of the case. */
  add(cause: Cause, record: CaseRecord, everyone: JudgedRun[]): Finding {
    const [first] = cause.deviations;
    const affected = new Set(cause.judgedRuns);
    const others = everyone.filter((subject) => !affected.has(subject));
    const [shown, spared] = [placesOf(cause.judgedRuns), placesOf(first.unstable ? [] : others)];
    const key = first.waiver ?? likeness(cause);
    const alike = this.drafts.getOrInsert(key, []);
    let draft = alike.find((each) => first.waiver ?? first.unstable ?? fitsWith(each, shown, spared));
    if (!draft) {
      draft = { finding: newFinding(cause, record), shown, spared, agreeing: new Map(), waivers: new Map() };
      alike.push(draft);
    }
    // A call that hung or was never made has met no expectation.
    const meetsIt = ({ deviations }: JudgedRun): boolean =>
      deviations.every(({ path }) => path !== first.path && path !== "outcome");
    const agreeing = first.partners ?? others.filter(meetsIt);
    addAll(draft.shown, shown);
    addAll(draft.spared, spared);
    addAll(draft.agreeing, placesOf(first.unstable ? [] : agreeing));
    lendTrace(draft.finding.example, cause, record);
    draft.finding.runCount += cause.judgedRuns.length;
    if (draft.finding.cases.at(-1) !== record.name) draft.finding.cases.push(record.name);
    if (!first.waiver) suggestWaiver(draft.waivers, cause, record);
    return draft.finding;
  }

  finish(): Finding[] {
    const rank = (finding: Finding): number => (failsTheRun(finding) ? 0 : finding.waived ? 2 : 1);
    return [...this.drafts.values()]
      .flat()
      .map(complete)
      .sort((a, b) => rank(a) - rank(b));
  }
}

/** Causes that are alike in this are one finding, provided that they also strike in the same places. */
function likeness(cause: Cause): string {
  const [{ kind, level, unstable = false, tie = false, value, rule = null }] = cause.deviations;
  // Codes go wrong for many unrelated reasons, so there the code and the rule have to agree as well.
  const particulars = isStatus(cause) ? [value, rule] : [];
  return canonical([kind, level, unstable, tie, cause.topic, cause.judgedRuns[0].run.known ?? null, ...particulars]);
}

function fitsWith(draft: Draft, shown: Places, spared: Places): boolean {
  const meet = (a: Places, b: Places): boolean => [...a.keys()].some((key) => b.has(key));
  return meet(shown, draft.shown) && !meet(shown, draft.spared) && !meet(spared, draft.shown);
}

function placesOf(judgedRuns: JudgedRun[]): Places {
  return new Map(judgedRuns.map(({ run }) => [coordinatesKey(run.at), run.at]));
}

function addAll(places: Places, more: Places): void {
  for (const [key, at] of more) places.set(key, at);
}

function newFinding({ deviations, judgedRuns: [subject] }: Cause, record: CaseRecord): Finding {
  const [first, ...rest] = deviations;
  const differenceOf = ({ path, value, reference, note, otherValues }: Deviation): Finding["differences"][0] => ({
    path,
    value,
    reference,
    note:
      [note, otherValues && `also seen: ${otherValues.map(canonical).join(", ")}`].filter(Boolean).join("; ") ||
      undefined,
  });
  const known = subject.run.known && { reason: `listed as known ${subject.run.known}` };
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
    example: exampleOf(subject, first.path, record),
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

/** Only a reference side traces, and the example may have none. */
function lendTrace(example: Example, { judgedRuns, deviations: [{ path }] }: Cause, record: CaseRecord): void {
  const lender = judgedRuns.find(({ observations }) => observations[0]?.calls.some((call) => call.trace));
  if (example.trace || !lender) return;
  example.trace = exampleOf(lender, path, record).trace;
  example.tracedRun = lender.run.name;
}

/** Cases with the same values share an entry. */
function suggestWaiver(entries: Map<string, WaiverEntry>, { deviations }: Cause, { name }: CaseRecord): void {
  const byPath = (list: Deviation[], pick: (deviation: Deviation) => Json): Record<string, Json> =>
    Object.fromEntries(list.map((deviation) => [deviation.path, pick(deviation)]));
  const accept = byPath(deviations, ({ value, reference, unstable, otherValues = unstable ? [reference] : [] }) =>
    otherValues.length > 0 ? { anyOf: [value, ...otherValues] } : value,
  );
  // What breaks a rule is accepted there, before the runs are compared, so no pin would be held against them.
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

function complete({ finding, shown, spared, agreeing, waivers }: Draft): Finding {
  const outside = (places: Places, excluded: Places): Coordinates[] =>
    [...places].filter(([key]) => !excluded.has(key)).map(([, at]) => at);
  finding.where = describeRuns([...shown.values()], outside(spared, shown));
  finding.elsewhere = describeRuns(outside(agreeing, shown), [
    ...shown.values(),
    ...outside(spared, new Map([...agreeing, ...shown])),
  ]);
  const where = finding.where.map((box) => ({ ...soleImplementations(box, [...shown.values()]), ...box }));
  finding.suggestedWaivers = [...waivers.values()].map((entry) => ({ ...entry, where }));
  return finding;
}

/** A waiver made in a run of one implementation must not cover the same fault in the next one added. */
function soleImplementations(box: Where, shown: Coordinates[]): Where {
  const inside = shown.filter((at) => selects(box, at));
  return Object.fromEntries(
    (["client", "server"] as const).flatMap((role) => {
      const [name, ...others] = new Set(inside.map((at) => at[role]));
      return name === undefined || others.length > 0 ? [] : [[role, [name]]];
    }),
  );
}
