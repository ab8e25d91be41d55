// Matching waivers to runs, and noticing the ones that no longer describe anything.
import { compilePattern } from "../../input/pattern.js";
import { didYouMean } from "../../input/suggest.js";
import type { Rules } from "../../recording/header.js";
import { canonical, isObject, type Json } from "../../recording/json.js";
import type { CaseRecord, Coordinates, PlannedCase } from "../../recording/records.js";
import { COORDINATE_KEYS, type Waiver, type Where } from "../../recording/waiver.js";
import type { Deviation, JudgedRun } from "../findings/deviation.js";
import { PlannedNames, unknownAxisValue } from "./planned-names.js";

/** The waivers that name one case. */
export class CaseWaivers {
  /** Those for which some run had a listed path wrong, or a partner that could have differed was missing. */
  readonly inUse: Set<Waiver> = new Set();

  constructor(readonly all: Waiver[]) {}

  covering(at: Coordinates, path?: string): Waiver[] {
    return this.all.filter(
      ({ owner, where, accept }) =>
        (path === undefined || Object.hasOwn(accept, path)) &&
        (!owner || at[owner.role] === owner.implementation) &&
        where.some((selector) => selectsIgnoringCase(selector, at)),
    );
  }

  /** `others` holds the values of the runs compared with, and is left out for conformance. */
  accepting(at: Coordinates, path: string, value: Json, others?: Json[]): Waiver | undefined {
    return this.covering(at, path).find(({ accept, elsewhere }) => {
      const pinned = elsewhere?.[path];
      const othersAsPinned = pinned === undefined || !others || others.some((other) => accepts(pinned, other));
      return othersAsPinned && accepts(accept[path] ?? null, value);
    });
  }
}

function selectsIgnoringCase(where: Where, at: Coordinates): boolean {
  return COORDINATE_KEYS.every(
    (key) => where[key]?.some((name) => name.toLowerCase() === (at[key] ?? "").toLowerCase()) ?? true,
  );
}

export function accepts(accepted: Json, value: Json): boolean {
  if (isObject(accepted) && Object.keys(accepted).length === 1) {
    const { anyOf, matches } = accepted;
    if (Array.isArray(anyOf)) return anyOf.some((option) => accepts(option, value));
    if (typeof matches === "string") return typeof value !== "object" && new RegExp(matches).test(String(value));
  }
  return canonical(accepted) === canonical(value);
}

/** Follows each waiver across the cases of a run. */
export class WaiverTracker {
  private readonly named: { waiver: Waiver; namesCase: (name: string) => boolean }[];
  private readonly covered = new Set<Waiver>();
  private readonly excused = new Set<Waiver>();
  private readonly caseNames = new Set<string>();
  private readonly planned = new PlannedNames();
  /** For each waiver that names a case of the run: whether a filter took runs from any such case. */
  private readonly narrowed = new Map<Waiver, boolean>();
  /** For each path of `elsewhere` at which a waiver accepted something: whether its value was ever met. */
  private readonly pins = new Map<Waiver, Map<string, boolean>>();
  /** Those of which some run was not observed. */
  private readonly unsettled = new Set<Waiver>();

  constructor(waivers: Waiver[]) {
    this.named = waivers.map((waiver) => {
      const patterns = (waiver.excusesPartner && waiver.inAnyCase ? ["**"] : waiver.case).map(compilePattern);
      return { waiver, namesCase: (name) => patterns.some((matches) => matches(name)) };
    });
  }

  forCase({ name }: CaseRecord): CaseWaivers {
    this.caseNames.add(name);
    return new CaseWaivers(this.named.filter(({ namesCase }) => namesCase(name)).map(({ waiver }) => waiver));
  }

  /** `whole` says that every run of the case that can exist was observed. */
  note(waivers: CaseWaivers, { case: record, runs }: PlannedCase, judgedRuns: JudgedRun[], whole: boolean): void {
    if (this.named.length > 0) this.planned.add(runs);
    if (waivers.all.length === 0) return;
    for (const waiver of whole ? waivers.inUse : waivers.all) this.excused.add(waiver);
    for (const waiver of waivers.all) {
      this.narrowed.set(waiver, Boolean(record.narrowed || this.narrowed.get(waiver)));
      if (!whole) this.unsettled.add(waiver);
    }
    for (const { run, deviations } of judgedRuns) {
      for (const waiver of waivers.covering(run.at)) this.covered.add(waiver);
      for (const deviation of deviations) this.notePin(deviation);
    }
  }

  /** Where cases were left out, one of those may show a waiver that has a wildcard or names it. */
  stale({ wholePlan = false, knownNames }: Rules): Waiver[] {
    return this.named.flatMap(({ waiver }) => {
      if (waiver.excusesPartner || waiver.borrowed) return [];
      const namesOnlyThese = waiver.case.every((name) => this.caseNames.has(name));
      const allCases = wholePlan || namesOnlyThese;
      const allRuns = wholePlan || (namesOnlyThese && !this.narrowed.get(waiver));
      const flaw =
        (wholePlan || this.narrowed.has(waiver) ? (strayPin(waiver) ?? unknownAxisValue(waiver)) : undefined) ??
        (allRuns ? this.planned.unknownName(waiver, knownNames) : undefined) ??
        (allCases && !this.unsettled.has(waiver) ? this.unmetPin(waiver) : undefined);
      if (flaw) return [{ ...waiver, flaw }];
      if (!allCases || waiver.intermittent || this.excused.has(waiver)) return [];
      const mayBeLeftOut = namesImplementation(waiver) && !this.planned.isAboutService(waiver);
      return this.covered.has(waiver) || (wholePlan && !mayBeLeftOut) ? [waiver] : [];
    });
  }

  /** A pin is a value under `elsewhere`. Parity has checked it already; in conformance it must be the expected value. */
  private notePin({ waiver, path, partners, unstable, reference }: Deviation): void {
    const pinned = waiver?.elsewhere?.[path];
    if (!waiver || pinned === undefined) return;
    const paths = this.pins.getOrInsert(waiver, new Map());
    paths.set(path, paths.get(path) || partners !== undefined || (!unstable && accepts(pinned, reference)));
  }

  private unmetPin(waiver: Waiver): string | undefined {
    const [path] = [...(this.pins.get(waiver) ?? [])].find(([, met]) => !met) ?? [];
    return path && `has a value for ${path} under \`elsewhere\` that was neither expected nor found in a compared run.`;
  }
}

function strayPin({ accept, elsewhere = {} }: Waiver): string | undefined {
  const path = Object.keys(elsewhere).find((each) => !Object.hasOwn(accept, each));
  return (
    path &&
    `has ${path} under \`elsewhere\` and not under \`accept\`, so that pins nothing.${didYouMean(path, Object.keys(accept))}`
  );
}

/** Such a waiver covers nothing whenever its implementation is left out, which is no fault of the waiver. */
function namesImplementation({ owner, where }: Waiver): boolean {
  return owner !== undefined || where.some((selector) => selector.client ?? selector.server);
}
