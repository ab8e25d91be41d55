// Finds the values in a waiver's `where` that no run can have.
import { CODEC_NAMES, COMPRESSION_NAMES, TRANSPORTS } from "../../contract/transports.js";
import { quote } from "../../input/input-error.js";
import { didYouMean } from "../../input/suggest.js";
import type { Coordinates, RunRecord } from "../../recording/records.js";
import { COORDINATE_KEYS, type Waiver, type Where } from "../../recording/waiver.js";

type Key = keyof Coordinates;

/** The coordinates of the planned runs, skipped ones included. */
export class PlannedNames {
  private readonly values = new Map<Key, Set<string>>();
  private readonly services = new Set<string>();

  add(runs: RunRecord[]): void {
    for (const { at } of runs) {
      if (at.server !== undefined && at.client === undefined) this.services.add(at.server.toLowerCase());
      for (const key of COORDINATE_KEYS) {
        const value = at[key];
        if (value !== undefined) this.values.getOrInsertComputed(key, () => new Set()).add(value);
      }
    }
  }

  /** By its cases or by its `server`, it is about the services of this run and no program. */
  isAboutService({ owner, case: patterns, where }: Waiver): boolean {
    const isService = (name = ""): boolean => this.services.has(name.toLowerCase());
    const byCase = patterns.every((pattern) => isService(pattern.split("/", 1)[0]));
    return !owner && (byCase || where.every(({ server }) => server?.every(isService)));
  }

  /** To be asked only if every run that the waiver could cover was planned. */
  unknownName(waiver: Waiver, project: Where = {}): string | undefined {
    const known = (key: Key): string[] => [...new Set([...(this.values.get(key) ?? []), ...(project[key] ?? [])])];
    const anyRun =
      unknownValue(waiver, "transport", [...new Set([...TRANSPORTS, ...known("transport")])]) ??
      unknownValue(waiver, "side", known("side"));
    if (anyRun) return anyRun;
    if (this.isAboutService(waiver)) {
      const absent = (["client", "codec", "compression", "tls"] as const).map((key) => unknownValue(waiver, key, []));
      return unknownValue(waiver, "server", known("server")) ?? absent.find(Boolean);
    }
    // A program that is only ever given by its path is in no list, so a name has to look like a typo as well.
    const typos = (["client", "server"] as const).map((role) =>
      unknownValue(waiver, role, known(role), (name) => role in project && didYouMean(name, known(role)) !== ""),
    );
    return typos.find(Boolean);
  }
}

export function unknownAxisValue(waiver: Waiver): string | undefined {
  return (
    unknownValue(waiver, "codec", CODEC_NAMES) ??
    unknownValue(waiver, "compression", COMPRESSION_NAMES) ??
    unknownValue(waiver, "tls", ["off", "on", "mutual"])
  );
}

function unknownValue(
  { where }: Waiver,
  key: Key,
  known: readonly string[],
  counts: (name: string) => boolean = () => true,
): string | undefined {
  // The empty name selects the runs that do not have the key.
  const exists = (name: string): boolean => ["", ...known].some((each) => each.toLowerCase() === name.toLowerCase());
  const name = where.flatMap((selector) => selector[key] ?? []).find((each) => !exists(each) && counts(each));
  return name && `names the ${key} ${quote(name)}, which no run of its cases can have.${didYouMean(name, known)}`;
}
