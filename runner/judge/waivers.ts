// Matching waivers to runs, and noticing the ones that no longer describe anything.
import { compilePattern } from "../input/pattern.js";
import type { Json } from "../recording/observation.js";
import type { CaseRecord, Coordinates } from "../recording/records.js";
import { COORDINATE_KEYS, type Waiver, type Where } from "../recording/waiver.js";
import { canonical, isObject } from "./tree.js";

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
        where.some((box) => selectsInAnyCase(box, at)),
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

function selectsInAnyCase(where: Where, at: Coordinates): boolean {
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
export class WaiverLedger {
  private readonly named: { waiver: Waiver; namesCase: (name: string) => boolean }[];
  private readonly covered = new Set<Waiver>();
  private readonly excused = new Set<Waiver>();
  private readonly caseNames = new Set<string>();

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
  note(waivers: CaseWaivers, observed: Coordinates[], whole: boolean): void {
    if (waivers.all.length === 0) return;
    for (const waiver of whole ? waivers.inUse : waivers.all) this.excused.add(waiver);
    for (const at of observed) for (const waiver of waivers.covering(at)) this.covered.add(waiver);
  }

  /** Where cases were left out, one of those may show a waiver that has a wildcard or names it. */
  stale(wholePlan: boolean): Waiver[] {
    return this.named
      .map(({ waiver }) => waiver)
      .filter((waiver) => wholePlan || waiver.case.every((name) => this.caseNames.has(name)))
      .filter(
        (waiver) => !waiver.intermittent && !waiver.excusesPartner && !waiver.borrowed && !this.excused.has(waiver),
      )
      .filter((waiver) => this.covered.has(waiver) || (wholePlan && !namesImplementation(waiver)));
  }
}

/** Such a waiver covers nothing whenever its implementation is left out, which is no fault of the waiver. */
function namesImplementation({ owner, where }: Waiver): boolean {
  return owner !== undefined || where.some((box) => box.client ?? box.server);
}
