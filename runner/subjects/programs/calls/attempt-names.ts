// Names for the attempts of runs. A name travels in a request header and comes back in the reply, so a longer one would
// make another call of a repeat, and a fault that depends on a size would seem to have gone away.
import type { CallPlan } from "../../../plan/runs/planned-call.js";
import type { RunRecord } from "../../../recording/records.js";
import { SYMBOLS_BY_BITS } from "../../../wire/hpack.js";

/** Characters that can replace each other: HPACK codes them in as many bits, and no header or JSON text escapes them. */
const ALPHABETS = Object.values(SYMBOLS_BY_BITS).map((symbols) => symbols.replace(/[^a-z\d]/gi, ""));

export class AttemptNames {
  /** Every name that has been given. For a run's own, the number of its next spelling. */
  private readonly given = new Map<string, number>();
  private readonly planned = new WeakMap<CallPlan, Set<string>>();

  constructor(private readonly plan: () => CallPlan) {}

  hasSent({ name }: RunRecord): boolean {
    return this.given.has(name);
  }

  /** The run's own name at first. After that, one of the same size that no other attempt or run has. */
  next({ name }: RunRecord): string {
    let number = this.given.get(name) ?? 0;
    let attempt = name;
    while (number > 0 && (this.given.has(attempt) || this.isPlanned(attempt))) attempt = respelt(name, number++);
    this.given.set(attempt, 1).set(name, number || 1);
    return attempt;
  }

  private isPlanned(name: string): boolean {
    const namesOf = ({ calls }: CallPlan): Set<string> => new Set(calls.keys().map((run) => run.name));
    return this.planned.getOrInsertComputed(this.plan(), namesOf).has(name);
  }
}

/** Counts on from `name` as an odometer does, with its first letter as the fastest wheel, so the case stays legible. */
function respelt(name: string, steps: number): string {
  let left = steps;
  const turned = Array.from(name, (character) => {
    const alphabet = ALPHABETS.find((letters) => letters.includes(character));
    if (!alphabet) return character;
    const position = (alphabet.indexOf(character) + left) % alphabet.length;
    left = Math.floor(left / alphabet.length);
    return alphabet[position];
  }).join("");
  // A name with next to no ASCII letters runs out of spellings, and telling attempts apart matters most.
  return left === 0 ? turned : `${name}#${steps}`;
}
