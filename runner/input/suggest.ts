import { distance } from "fastest-levenshtein";
import { printable } from "./input-error.js";

/** The sentence to append to an error about `word`, or "" if no candidate is close. */
export function didYouMean(word: string, candidates: Iterable<string>): string {
  const wanted = word.toLowerCase();
  let best: string | undefined;
  // Two edits, because swapping neighbouring letters counts as two.
  let bound = Math.max(wanted.length > 3 ? 2 : 1, Math.floor(wanted.length / 3)) + 1;
  for (const candidate of candidates) {
    if (Math.abs(candidate.length - wanted.length) >= bound) continue;
    const edits = distance(wanted, candidate.toLowerCase());
    if (edits < bound) [best, bound] = [candidate, edits];
  }
  return best === undefined ? "" : ` Did you mean "${printable(best)}"?`;
}

/** As `didYouMean`, but if no candidate is close it lists them all after `intro`. */
export function didYouMeanOrList(word: string, candidates: readonly string[], intro: string): string {
  return didYouMean(word, candidates) || ` ${intro}: ${candidates.join(", ")}.`;
}

/** The known word that differs from `word` in letter case at most, or `word` itself if there is none. */
export function spelledAs(word: string, known: readonly string[]): string {
  if (known.includes(word)) return word;
  return known.find((each) => each.toLowerCase() === word.toLowerCase()) ?? word;
}
