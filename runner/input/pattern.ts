// A pattern and a name are split at "/". The segment "*" matches one segment, "**" any number, all else itself.

/** A node of the trie of all patterns. Matching follows every live node at once, so it never backtracks. */
class TrieNode {
  readonly literals = new Map<string, TrieNode>();
  star: TrieNode | undefined;
  doubleStar: TrieNode | undefined;
  /** Some name has ended here. */
  reached = false;
  endsPattern = false;
  /** The last round in which it was made live, which keeps it from being listed twice. */
  round = -1;

  /** `loops` is for a node reached by "**", which stays live over any segment. */
  constructor(readonly loops: boolean) {}

  extend(segment: string): TrieNode {
    if (segment === "**") {
      if (this.loops) return this;
      this.doubleStar ??= new TrieNode(true);
      return this.doubleStar;
    }
    if (segment === "*") {
      this.star ??= new TrieNode(false);
      return this.star;
    }
    return this.literals.getOrInsertComputed(segment, () => new TrieNode(false));
  }
}

/** Patterns that are matched together and remember which of them have matched. */
export class PatternSet {
  readonly #root = new TrieNode(false);
  readonly #ends = new Map<string, TrieNode>();
  #round = 0;

  constructor(patterns: Iterable<string>) {
    for (const pattern of patterns) {
      const end = pattern.split("/").reduce((node, segment) => node.extend(segment), this.#root);
      end.endsPattern = true;
      this.#ends.set(pattern, end);
    }
  }

  /** The number of distinct patterns. */
  get size(): number {
    return this.#ends.size;
  }

  /** Whether any pattern matches. Every pattern that does is marked as matched. */
  matches(name: string): boolean {
    if (this.size === 0) return false;
    let live: TrieNode[] = [];
    this.#round++;
    this.#enter(this.#root, live);
    for (const segment of name.split("/")) {
      live = this.#advance(live, segment);
      if (live.length === 0) return false;
    }
    for (const node of live) node.reached = true;
    return live.some((node) => node.endsPattern);
  }

  /** The patterns that no name given to `matches` has matched, sorted. */
  unmatched(): string[] {
    return [...this.#ends].flatMap(([pattern, end]) => (end.reached ? [] : [pattern])).sort();
  }

  #advance(live: readonly TrieNode[], segment: string): TrieNode[] {
    const next: TrieNode[] = [];
    this.#round++;
    for (const node of live) {
      if (node.loops) this.#enter(node, next);
      this.#enter(node.star, next);
      this.#enter(node.literals.get(segment), next);
    }
    return next;
  }

  #enter(node: TrieNode | undefined, live: TrieNode[]): void {
    if (node === undefined || node.round === this.#round) return;
    node.round = this.#round;
    live.push(node);
    this.#enter(node.doubleStar, live);
  }
}

export function compilePattern(text: string): (name: string) => boolean {
  const set = new PatternSet([text]);
  return (name) => set.matches(name);
}
