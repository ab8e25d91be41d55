// Compares the runs of one case with each other.

import type { Json } from "../../recording/json.js";
import { canonical, differingPaths, overlaps, type Path, pathText, UNOBSERVED, valueAt } from "../../recording/json.js";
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
interface Reading {
  subject: JudgedRun;
  value: Json;
  text: string;
  /** What its other attempts have. */
  otherValues?: Json[];
}

/** A value that changes between the attempts of one run. */
interface Wobble {
  subject: JudgedRun;
  path: Path;
  values: Json[];
  deviation: Deviation;
}

/** The readings of one group, and the coordinate in which they differ. */
interface Contest {
  varies: keyof Coordinates;
  readings: Reading[];
}

export class Parity {
  private readonly views = new Map<JudgedRun, Json>();
  private readonly groups: Group[];
  private readonly wobbles: Wobble[] = [];

  constructor(
    private readonly record: CaseRecord,
    private readonly judgedRuns: JudgedRun[],
    private readonly waivers: CaseWaivers,
  ) {
    this.groups = comparisonGroups(judgedRuns, record);
  }

  /** Adds to the judgedRuns' deviations, and says how many of them had no partner. */
  compare(): number {
    for (const subject of this.judgedRuns) this.readAttempts(subject);
    const disputed = new Map<string, { path: Path; groups: Group[] }>();
    for (const group of this.groups) {
      for (const path of differingPaths(group.members.map((member) => this.views.get(member) ?? UNOBSERVED))) {
        disputed.getOrInsert(pathText(path), { path, groups: [] }).groups.push(group);
      }
    }
    const wobbles = Map.groupBy(this.wobbles, ({ deviation }) => deviation.path);
    const blamable = new Set([...wobbles].flatMap(([text, own]) => (this.belongToTheirRuns(own, text) ? own : [])));
    for (const { subject, deviation } of blamable) subject.deviations.splice(subject.deviations.indexOf(deviation), 1);
    const unstable = [...wobbles].flatMap(([text, [first]]) => (blamable.has(first) ? [] : [text]));
    for (const [text, { path, groups }] of disputed) {
      if (!unstable.some((each) => overlaps(each, text))) this.settle(path, text, groups, wobbles.get(text));
    }
    // One that came to no vote is still unstable.
    for (const { subject, deviation } of blamable) {
      if (!subject.deviations.some(({ path }) => overlaps(path, deviation.path))) subject.deviations.push(deviation);
    }
    for (const subject of this.judgedRuns) dropOutrankedWarnings(subject);
    this.excuseUnpartneredWaivers();
    return this.judgedRuns.length - new Set(this.groups.flatMap(({ members }) => members)).size;
  }

  /** What differs between two attempts of one run cannot be blamed on a transport. */
  private readAttempts(subject: JudgedRun): void {
    const views = subject.observations.map((observation) => viewOf(observation, this.record));
    this.views.set(subject, views[0] ?? UNOBSERVED);
    for (const path of differingPaths(views)) {
      const text = pathText(path);
      if (!this.takesPart(subject, text)) continue;
      const values = views.map((view) => valueAt(view, path)).filter((value) => value !== UNOBSERVED);
      const [value = null] = values;
      const reference = values.find((other) => canonical(other) !== canonical(value)) ?? null;
      const waivers = values.map((each) => this.waivers.accepting(subject.run.at, text, abbreviate(each)));
      const waiver = waivers.every(Boolean) ? waivers[0] : undefined;
      const deviation: Deviation = {
        ...toDifference(text, value, reference),
        kind: "parity",
        level: "must",
        unstable: true,
        waiver,
      };
      subject.deviations.push(deviation);
      if (!waiver) this.wobbles.push({ subject, path, values, deviation });
    }
  }

  /** Another run has one value in attempt after attempt, and these runs have it in none of theirs. */
  private belongToTheirRuns(wobbles: [Wobble, ...Wobble[]], text: string): boolean {
    const seen = new Set(wobbles.flatMap(({ values }) => values.map(canonical)));
    return this.judgedRuns.some((subject) => {
      const value = valueAt(this.views.get(subject) ?? UNOBSERVED, wobbles[0].path);
      const isSteady = subject.observations.length > 1 && value !== UNOBSERVED && this.takesPart(subject, text);
      return isSteady && !seen.has(canonical(value));
    });
  }

  /**
   * A run that breaks a rule at a path has been reported already, and must not sway the vote. A warning does not fail
   * it, so among one implementation's transports it keeps its vote.
   */
  private takesPart(subject: JudgedRun, path: string, varies: keyof Coordinates = "transport"): boolean {
    // racing-handler: a call that ended wrongly was torn down at a point that the case did not choose.
    const follows = (own: string): boolean => own === "error.code" && path.startsWith("journal.");
    const reported = subject.deviations.some((deviation) => {
      if (deviation.kind === "parity" && !deviation.unstable) return false;
      const keepsVote = isWarning(deviation) && varies === "transport";
      return follows(deviation.path) || (concerns(deviation, path) && !keepsVote);
    });
    return !reported && !isHidden(subject, path);
  }

  private settle(path: Path, text: string, groups: Group[], wobbles: Wobble[] = []): void {
    const readings = this.readingsAt(path, groups, wobbles);
    // allowed-codes: where a case allows several codes, each implementation may choose, and must then keep to it.
    const { codes = [], codeLevel } = this.record.expectation?.error ?? {};
    const isChoice = text === "error.code" && (codes.length > 1 || codeLevel === "parity");
    const contests = groups
      .filter(({ varies }) => !isChoice || varies === "transport")
      .flatMap(({ varies, members }) =>
        this.cohorts(members, path).map((cohort) => ({
          varies,
          readings: cohort.flatMap((member) => (this.takesPart(member, text, varies) && readings.get(member)) || []),
        })),
      )
      .filter(isDisputed);
    const waived = this.waive(text, readingsOf(contests));
    const remaining = contests
      .map(({ varies, readings }) => ({ varies, readings: readings.filter((reading) => !waived.has(reading)) }))
      .filter(isDisputed);
    if (remaining.length > 0) this.blame(text, remaining);
  }

  /** The runs that have any of the wobbling values are one side, whichever of them they happened to show. */
  private readingsAt(path: Path, groups: Group[], wobbles: Wobble[]): Map<JudgedRun, Reading> {
    const wobbling = new Map(wobbles.flatMap(({ values }) => values.map((value) => [canonical(value), value])));
    const [lead = "", ...others] = [...wobbling.keys()].sort();
    const otherValues = others.map((text) => abbreviate(wobbling.get(text) ?? null));
    const readings = new Map<JudgedRun, Reading>();
    for (const subject of new Set(groups.flatMap(({ members }) => members))) {
      const value = valueAt(this.views.get(subject) ?? UNOBSERVED, path);
      if (value === UNOBSERVED) continue;
      const text = canonical(value);
      const side = wobbling.has(text)
        ? { value: wobbling.get(lead) ?? null, text: lead, otherValues }
        : { value, text };
      readings.set(subject, { subject, ...side });
    }
    return readings;
  }

  /** A call that failed outright has only its code to set beside one that succeeded. */
  private cohorts(members: JudgedRun[], path: Path): JudgedRun[][] {
    const inScenario = path[0] === "calls";
    if (path.at(-1) === "code" || !(inScenario || this.record.call)) return [members];
    const callOf = (member: JudgedRun): Call | undefined =>
      member.observations[0]?.calls[inScenario ? Number(path[1]) : 0];
    if (!members.some((member) => callOf(member) && !callOf(member)?.error)) return [members];
    return [...Map.groupBy(members, (member) => failedOutright(callOf(member) ?? { messages: [] })).values()];
  }

  private waive(path: string, readings: Reading[]): Set<Reading> {
    const waived = new Set<Reading>();
    if (this.waivers.all.length === 0) return waived;
    const sides = [...Map.groupBy(readings, ({ text }) => text).values()].sort((a, b) => b.length - a.length);
    for (const side of sides) {
      const others = sides.filter((other) => other !== side);
      const difference = toDifference(path, side[0].value, others[0]?.[0].value ?? null);
      const otherValues = others.map(([{ value }]) => abbreviate(value));
      const partners = others[0]?.map(({ subject }) => subject);
      for (const reading of side) {
        const { at } = reading.subject.run;
        const [waiver, ...forTheRest] = [difference.value, ...(reading.otherValues ?? [])].map((value) =>
          this.waivers.accepting(at, path, value, otherValues),
        );
        if (!waiver || !forTheRest.every(Boolean)) continue;
        reading.subject.deviations.push({ ...difference, kind: "parity", level: "must", partners, waiver });
        waived.add(reading);
      }
    }
    return waived;
  }

  private blame(path: string, contests: Contest[]): void {
    const votes = Map.groupBy(contests, majorityOf);
    const support = (side: Reading[]): number => votes.get(side[0]?.text)?.length ?? 0;
    // However many they are, runs that break a `should` or cannot keep to one value are not the norm.
    const soundness = (side: Reading[]): number =>
      Number(side.some(({ subject, otherValues }) => !otherValues && !warningAt(subject, path)));
    const standing = (a: Reading[], b: Reading[]): number => soundness(b) - soundness(a) || support(b) - support(a);
    const [norm, ...others] = [...Map.groupBy(readingsOf(contests), ({ text }) => text).values()].sort(
      (a, b) => standing(a, b) || b.length - a.length,
    );
    if (!norm) return;
    const partners = norm.map(({ subject }) => subject);
    for (const side of others) {
      const difference = toDifference(path, side[0].value, norm[0].value);
      const tie = standing(side, norm) === 0;
      for (const { subject, otherValues } of side) {
        const { rule } = warningAt(subject, path) ?? {};
        subject.deviations.push({ ...difference, kind: "parity", level: "must", rule, otherValues, partners, tie });
      }
    }
  }

  /** An implementation's waiver may set it against implementations that are not in this run. */
  private excuseUnpartneredWaivers(): void {
    for (const subject of this.waivers.all.length > 0 ? this.judgedRuns : []) {
      for (const waiver of this.waivers.covering(subject.run.at)) {
        const withinItself = waiver.where.some((box) => box.transport ?? box.codec ?? box.compression ?? box.tls);
        if (waiver.owner && waiver.elsewhere && !withinItself) this.waivers.inUse.add(waiver);
      }
    }
  }
}

function isDisputed({ readings }: Contest): boolean {
  return readings.some(({ text }) => text !== readings[0]?.text);
}

function readingsOf(contests: Contest[]): Reading[] {
  return [...new Set(contests.flatMap(({ readings }) => readings))];
}

/** Each transport or implementation has one vote, however many codecs and compressions it ran with. */
function majorityOf({ varies, readings }: Contest): string | undefined {
  const [first, second] = [...Map.groupBy(readings, ({ text }) => text)]
    .map(([text, side]) => ({ text, voters: new Set(side.map(({ subject }) => subject.run.at[varies])).size }))
    .sort((a, b) => b.voters - a.voters);
  return first?.voters === second?.voters ? undefined : first?.text;
}
