// A pattern and a name are split at "/". The segment "*" matches one segment, "**" any number, all else itself.

/** A node of the trie of all patterns. Matching follows every live node at once, so it never backtracks. */
class Step {
  readonly literals = new Map<string, Step>();
  star: Step | undefined;
  doubleStar: Step | undefined;
  /** Reached by "**", so it stays live over any segment. */
  readonly loops: boolean;
  /** Some name has ended here. */
  reached = false;
  endsPattern = false;
  /** The last round in which it was made live, which keeps it from being listed twice. */
  round = -1;

  constructor(loops: boolean) {
    this.loops = loops;
  }

  extend(segment: string): Step {
    if (segment === "**") {
      if (this.loops) return this;
      this.doubleStar ??= new Step(true);
      return this.doubleStar;
    }
    if (segment === "*") {
      this.star ??= new Step(false);
      return this.star;
    }
    return this.literals.getOrInsertComputed(segment, () => new Step(false));
  }
}

/** Patterns that are matched together and remember which of them have matched. */
export class PatternSet {
  readonly #root = new Step(false);
  readonly #ends = new Map<string, Step>();
  #round = 0;

  constructor(patterns: Iterable<string>) {
    for (const pattern of patterns) {
      const end = pattern.split("/").reduce((step, segment) => step.extend(segment), this.#root);
      end.endsPattern = true;
      this.#ends.set(pattern, end);
    }
  }

  /** The number of distinct patterns. */
  get size(): number {
    return this.#ends.size;
  }

  /** Whether any pattern matches. Every pattern that does is credited. */
  matches(name: string): boolean {
    if (this.size === 0) return false;
    let live: Step[] = [];
    this.#round++;
    this.#enter(this.#root, live);
    for (const segment of name.split("/")) {
      live = this.#advance(live, segment);
      if (live.length === 0) return false;
    }
    for (const step of live) step.reached = true;
    return live.some((step) => step.endsPattern);
  }

  /** The patterns that no name given to `matches` has matched, sorted. */
  unmatched(): string[] {
    return [...this.#ends].flatMap(([pattern, end]) => (end.reached ? [] : [pattern])).sort();
  }

  #advance(live: readonly Step[], segment: string): Step[] {
    const next: Step[] = [];
    this.#round++;
    for (const step of live) {
      if (step.loops) this.#enter(step, next);
      this.#enter(step.star, next);
      this.#enter(step.literals.get(segment), next);
    }
    return next;
  }

  #enter(step: Step | undefined, live: Step[]): void {
    if (step === undefined || step.round === this.#round) return;
    step.round = this.#round;
    live.push(step);
    this.#enter(step.doubleStar, live);
  }
}

export function compilePattern(text: string): (name: string) => boolean {
  const set = new PatternSet([text]);
  return (name) => set.matches(name);
}
