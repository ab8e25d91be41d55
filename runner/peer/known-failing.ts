// Rewrites a known-failing list so that it matches just the runs that belong on it.
import { PatternSet } from "../input/pattern.js";
import { isPatternLine } from "../input/pattern-file.js";

/** A run's full name, which has its axes between these two parts. */
interface NamedRun {
  name: string;
  suite: string;
  testName: string;
}

interface ListUpdate {
  /** Every run that a pattern is matched against, whether or not it took place. */
  runs: NamedRun[];
  /** Whether a run belongs on the list, given whether it is there now. */
  belongs(name: string, listed: boolean): boolean;
  /** Entries that match no run are for suites that were not loaded. */
  keepUnmatched: boolean;
}

/** A line of the list, and the runs that it matches. A comment has none. */
interface Entry {
  line: string;
  matches: NamedRun[];
}

/** Comments, and entries that are still right, stay where they are. An entry that is partly right is narrowed in place. */
export function updatedList(lines: string[], { runs, belongs, keepUnmatched }: ListUpdate): string[] {
  const matcher = new Matcher(runs);
  const old = lines.map((line) => ({ line, matches: isPatternLine(line) ? matcher.matching(line.trim()) : [] }));
  const listed = new Set(old.flatMap(({ matches }) => matches));
  const wanted = new Set(runs.filter((run) => belongs(run.name, listed.has(run))));
  const kept = old.flatMap((entry) => {
    const still = entry.matches.filter((run) => wanted.has(run));
    if (entry.matches.length === 0) return keepUnmatched || !isPatternLine(entry.line) ? [entry] : [];
    return still.length === entry.matches.length ? [entry] : cover(still, wanted, matcher);
  });
  const fresh = [...wanted].filter((run) => !listed.has(run));
  const added = cover(fresh, wanted, matcher).sort((a, b) => (a.line < b.line ? -1 : 1));
  // A blank line keeps new entries from reading as if the last comment explained them.
  const gap = added.length > 0 && kept.at(-1)?.line.trim() ? [{ line: "", matches: [] }] : [];
  return withoutOvershadowed([...kept, ...gap, ...added]).map(({ line }) => line);
}

class Matcher {
  private readonly byLastSegment: Map<string, NamedRun[]>;
  private readonly known = new Map<string, NamedRun[]>();

  constructor(private readonly runs: NamedRun[]) {
    this.byLastSegment = Map.groupBy(runs, ({ name }) => lastSegment(name));
  }

  matching(pattern: string): NamedRun[] {
    const last = lastSegment(pattern);
    return this.known.getOrInsertComputed(pattern, () => {
      const candidates = isWildcard(last) ? this.runs : (this.byLastSegment.get(last) ?? []);
      const set = new PatternSet([pattern]);
      return candidates.filter(({ name }) => set.matches(name));
    });
  }
}

/** Few patterns that together match all of `runs`, each within one case and none outside `wanted`. */
function cover(runs: NamedRun[], wanted: Set<NamedRun>, matcher: Matcher): Entry[] {
  const open = new Set(runs);
  const entries: Entry[] = [];
  for (const seed of open) {
    const fits = (run: NamedRun): boolean =>
      wanted.has(run) && run.suite === seed.suite && run.testName === seed.testName;
    const [best = { line: seed.name, matches: [seed] }] = patternsFor(seed)
      .map((line) => ({ line, matches: matcher.matching(line) }))
      .filter(({ matches }) => matches.every(fits))
      .map((entry) => ({ ...entry, gain: entry.matches.filter((run) => open.has(run)).length }))
      .sort((a, b) => b.gain - a.gain || a.line.length - b.line.length);
    entries.push(best);
    for (const run of best.matches) open.delete(run);
  }
  return entries;
}

/** The run's name with every choice of its axes left open. */
function patternsFor({ name, suite, testName }: NamedRun): string[] {
  if (!name.startsWith(`${suite}/`) || !name.endsWith(`/${testName}`)) return [];
  const axes = name.slice(suite.length, -testName.length).split("/").filter(Boolean);
  const choices = axes.reduce<string[]>((starts, axis) => starts.flatMap((s) => [`${s}/${axis}`, `${s}/*`]), [""]);
  // A last `**` also takes in the segment that marks a run with a stand-in.
  const middles = choices.flatMap((exact) => [
    exact,
    ...[exact, `${exact}/*`].map((each) => each.replace(/(?:\/\*)+(?=\/|$)/g, "/**")),
  ]);
  return [...new Set(middles)].map((middle) => `${suite}${middle}/${testName}`);
}

/** connectconformance refuses a pattern all of whose runs other patterns match too. */
function withoutOvershadowed(entries: Entry[]): Entry[] {
  const times = new Map<NamedRun, number>();
  const tally = ({ matches }: Entry, step: number): void => {
    for (const run of matches) times.set(run, (times.get(run) ?? 0) + step);
  };
  for (const entry of entries) tally(entry, 1);
  const dropped = new Set<Entry>();
  for (const entry of entries.toReversed().sort((a, b) => a.matches.length - b.matches.length)) {
    if (entry.matches.length === 0 || entry.matches.some((run) => times.get(run) === 1)) continue;
    dropped.add(entry);
    tally(entry, -1);
  }
  return entries.filter((entry) => !dropped.has(entry));
}

function lastSegment(text: string): string {
  return text.slice(text.lastIndexOf("/") + 1);
}

function isWildcard(segment: string): boolean {
  return segment === "*" || segment === "**";
}
