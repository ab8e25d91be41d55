// Compares the runs of one case with each other.
import {
  canonical,
  differingPaths,
  type Json,
  overlaps,
  type Path,
  pathText,
  UNOBSERVED,
  valueAt,
} from "../../recording/json.js";
import { type Call, failedOutright } from "../../recording/observation.js";
import type { CaseRecord, Coordinates } from "../../recording/records.js";
import { abbreviate, toDifference } from "../findings/abbreviate.js";
import type { Deviation, JudgedRun } from "../findings/deviation.js";
import { isHidden } from "../normalisers/blind-spots.js";
import { viewOf } from "../normalisers/view.js";
import type { CaseWaivers } from "../waivers/waivers.js";
import { comparisonGroups, type Group } from "./groups.js";
import { concerns, dropOutrankedWarnings, isWarning, warningAt } from "./warnings.js";

/** One run's value at the path being compared. */
interface RunValue {
  judged: JudgedRun;
  value: Json;
  text: string;
  /** What its other attempts have. */
  otherValues?: Json[];
}

/** A value that changes between the attempts of one run. */
interface UnstableValue {
  judged: JudgedRun;
  path: Path;
  values: Json[];
  deviation: Deviation;
}

/** The values of one group, and the coordinate in which they differ. */
interface Vote {
  varies: keyof Coordinates;
  runValues: RunValue[];
}

export class Parity {
  private readonly views = new Map<JudgedRun, Json>();
  private readonly groups: Group[];
  private readonly unstable: UnstableValue[] = [];

  constructor(
    private readonly record: CaseRecord,
    private readonly judgedRuns: JudgedRun[],
    private readonly waivers: CaseWaivers,
  ) {
    this.groups = comparisonGroups(judgedRuns, record);
  }

  /** Adds to the runs' deviations. Returns how many runs had no other to be compared with. */
  compare(): number {
    for (const judged of this.judgedRuns) this.compareAttempts(judged);
    const disputed = new Map<string, { path: Path; groups: Group[] }>();
    for (const group of this.groups) {
      for (const path of differingPaths(group.members.map((member) => this.views.get(member) ?? UNOBSERVED))) {
        disputed.getOrInsert(pathText(path), { path, groups: [] }).groups.push(group);
      }
    }
    const byPath = Map.groupBy(this.unstable, ({ deviation }) => deviation.path);
    const blamable = new Set([...byPath].flatMap(([text, own]) => (this.differFromAStableRun(own, text) ? own : [])));
    for (const { judged, deviation } of blamable) judged.deviations.splice(judged.deviations.indexOf(deviation), 1);
    const unstablePaths = [...byPath].flatMap(([text, [first]]) => (blamable.has(first) ? [] : [text]));
    for (const [text, { path, groups }] of disputed) {
      if (!unstablePaths.some((each) => overlaps(each, text))) this.compareAt(path, text, groups, byPath.get(text));
    }
    // An unstable value that no vote blamed on its run is still reported as unstable.
    for (const { judged, deviation } of blamable) {
      if (!judged.deviations.some(({ path }) => overlaps(path, deviation.path))) judged.deviations.push(deviation);
    }
    for (const judged of this.judgedRuns) dropOutrankedWarnings(judged);
    this.excuseUnpartneredWaivers();
    return this.judgedRuns.length - new Set(this.groups.flatMap(({ members }) => members)).size;
  }

  /** What differs between two attempts of one run cannot be blamed on a transport. */
  private compareAttempts(judged: JudgedRun): void {
    const views = judged.observations.map((observation) => viewOf(observation, this.record));
    this.views.set(judged, views[0] ?? UNOBSERVED);
    for (const path of differingPaths(views)) {
      const text = pathText(path);
      if (!this.takesPart(judged, text)) continue;
      const values = views.map((view) => valueAt(view, path)).filter((value) => value !== UNOBSERVED);
      const [value = null] = values;
      const reference = values.find((other) => canonical(other) !== canonical(value)) ?? null;
      const waivers = values.map((each) => this.waivers.accepting(judged.run.at, text, abbreviate(each)));
      const waiver = waivers.every(Boolean) ? waivers[0] : undefined;
      const deviation: Deviation = {
        ...toDifference(text, value, reference),
        kind: "parity",
        level: "must",
        unstable: true,
        waiver,
      };
      judged.deviations.push(deviation);
      if (!waiver) this.unstable.push({ judged, path, values, deviation });
    }
  }

  /** Another run has one value in attempt after attempt, and these runs have it in none of theirs. */
  private differFromAStableRun(unstable: [UnstableValue, ...UnstableValue[]], text: string): boolean {
    const seen = new Set(unstable.flatMap(({ values }) => values.map(canonical)));
    return this.judgedRuns.some((judged) => {
      const value = valueAt(this.views.get(judged) ?? UNOBSERVED, unstable[0].path);
      const isSteady = judged.observations.length > 1 && value !== UNOBSERVED && this.takesPart(judged, text);
      return isSteady && !seen.has(canonical(value));
    });
  }

  /**
   * A run that breaks a rule at a path has been reported already, and must not sway the vote. A warning does not fail
   * it, so among one implementation's transports it keeps its vote.
   */
  private takesPart(judged: JudgedRun, path: string, varies: keyof Coordinates = "transport"): boolean {
    // racing-handler: a call that ended wrongly was torn down at a point that the case did not choose.
    const follows = (own: string): boolean => own === "error.code" && path.startsWith("journal.");
    const reported = judged.deviations.some((deviation) => {
      if (deviation.kind === "parity" && !deviation.unstable) return false;
      const keepsVote = isWarning(deviation) && varies === "transport";
      return follows(deviation.path) || (concerns(deviation, path) && !keepsVote);
    });
    return !reported && !isHidden(judged, path);
  }

  private compareAt(path: Path, text: string, groups: Group[], unstable: UnstableValue[] = []): void {
    const runValues = this.valuesAt(path, groups, unstable);
    // allowed-codes: where a case allows several codes, each implementation may choose, and must then keep to it.
    const { codes = [], codeLevel } = this.record.expectation?.error ?? {};
    const isChoice = text === "error.code" && (codes.length > 1 || codeLevel === "parity");
    const votes = groups
      .filter(({ varies }) => !isChoice || varies === "transport")
      .flatMap(({ varies, members }) =>
        this.comparableSubsets(members, path).map((subset) => ({
          varies,
          runValues: subset.flatMap((member) => (this.takesPart(member, text, varies) && runValues.get(member)) || []),
        })),
      )
      .filter(isDisputed);
    const waived = this.waive(text, valuesIn(votes));
    const remaining = votes
      .map(({ varies, runValues }) => ({ varies, runValues: runValues.filter((runValue) => !waived.has(runValue)) }))
      .filter(isDisputed);
    if (remaining.length > 0) this.blame(text, remaining);
  }

  /** The runs that have any of the unstable values are one side, whichever of them they happened to show. */
  private valuesAt(path: Path, groups: Group[], unstable: UnstableValue[]): Map<JudgedRun, RunValue> {
    const changing = new Map(unstable.flatMap(({ values }) => values.map((value) => [canonical(value), value])));
    const [lead = "", ...others] = [...changing.keys()].sort();
    const otherValues = others.map((text) => abbreviate(changing.get(text) ?? null));
    const runValues = new Map<JudgedRun, RunValue>();
    for (const judged of new Set(groups.flatMap(({ members }) => members))) {
      const value = valueAt(this.views.get(judged) ?? UNOBSERVED, path);
      if (value === UNOBSERVED) continue;
      const text = canonical(value);
      const side = changing.has(text)
        ? { value: changing.get(lead) ?? null, text: lead, otherValues }
        : { value, text };
      runValues.set(judged, { judged, ...side });
    }
    return runValues;
  }

  /** A call that failed outright can be compared with one that succeeded only by its code. */
  private comparableSubsets(members: JudgedRun[], path: Path): JudgedRun[][] {
    const inScenario = path[0] === "calls";
    if (path.at(-1) === "code" || !(inScenario || this.record.call)) return [members];
    const callOf = (member: JudgedRun): Call | undefined =>
      member.observations[0]?.calls[inScenario ? Number(path[1]) : 0];
    if (!members.some((member) => callOf(member) && !callOf(member)?.error)) return [members];
    return [...Map.groupBy(members, (member) => failedOutright(callOf(member) ?? { messages: [] })).values()];
  }

  private waive(path: string, runValues: RunValue[]): Set<RunValue> {
    const waived = new Set<RunValue>();
    if (this.waivers.all.length === 0) return waived;
    const sides = [...Map.groupBy(runValues, ({ text }) => text).values()].sort((a, b) => b.length - a.length);
    for (const side of sides) {
      const others = sides.filter((other) => other !== side);
      const difference = toDifference(path, side[0].value, others[0]?.[0].value ?? null);
      const otherValues = others.map(([{ value }]) => abbreviate(value));
      const partners = others[0]?.map(({ judged }) => judged);
      for (const runValue of side) {
        const { at } = runValue.judged.run;
        const [waiver, ...forTheRest] = [difference.value, ...(runValue.otherValues ?? [])].map((value) =>
          this.waivers.accepting(at, path, value, otherValues),
        );
        if (!waiver || !forTheRest.every(Boolean)) continue;
        runValue.judged.deviations.push({ ...difference, kind: "parity", level: "must", partners, waiver });
        waived.add(runValue);
      }
    }
    return waived;
  }

  private blame(path: string, votes: Vote[]): void {
    const byWinner = Map.groupBy(votes, majorityOf);
    const support = (side: RunValue[]): number => byWinner.get(side[0]?.text)?.length ?? 0;
    // However many they are, runs that break a `should` or cannot keep to one value are not the norm.
    const soundness = (side: RunValue[]): number =>
      Number(side.some(({ judged, otherValues }) => !otherValues && !warningAt(judged, path)));
    const byRank = (a: RunValue[], b: RunValue[]): number => soundness(b) - soundness(a) || support(b) - support(a);
    const [expected, ...others] = [...Map.groupBy(valuesIn(votes), ({ text }) => text).values()].sort(
      (a, b) => byRank(a, b) || b.length - a.length,
    );
    if (!expected) return;
    const partners = expected.map(({ judged }) => judged);
    for (const side of others) {
      const difference = toDifference(path, side[0].value, expected[0].value);
      const tie = byRank(side, expected) === 0;
      for (const { judged, otherValues } of side) {
        const { rule } = warningAt(judged, path) ?? {};
        judged.deviations.push({ ...difference, kind: "parity", level: "must", rule, otherValues, partners, tie });
      }
    }
  }

  /** An implementation's waiver may set it against implementations that are not in this run. */
  private excuseUnpartneredWaivers(): void {
    for (const judged of this.waivers.all.length > 0 ? this.judgedRuns : []) {
      for (const waiver of this.waivers.covering(judged.run.at)) {
        const withinItself = waiver.where.some(
          (selector) => selector.transport ?? selector.codec ?? selector.compression ?? selector.tls,
        );
        if (waiver.owner && waiver.elsewhere && !withinItself) this.waivers.inUse.add(waiver);
      }
    }
  }
}

function isDisputed({ runValues }: Vote): boolean {
  return runValues.some(({ text }) => text !== runValues[0]?.text);
}

function valuesIn(votes: Vote[]): RunValue[] {
  return [...new Set(votes.flatMap(({ runValues }) => runValues))];
}

/** Each transport or implementation has one vote, however many codecs and compressions it ran with. */
function majorityOf({ varies, runValues }: Vote): string | undefined {
  const [first, second] = [...Map.groupBy(runValues, ({ text }) => text)]
    .map(([text, side]) => ({ text, voters: new Set(side.map(({ judged }) => judged.run.at[varies])).size }))
    .sort((a, b) => b.voters - a.voters);
  return first?.voters === second?.voters ? undefined : first?.text;
}
