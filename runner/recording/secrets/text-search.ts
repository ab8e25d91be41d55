// Finds many strings in a text at once, in a time that does not grow with their number.

export interface TextRange {
  start: number;
  end: number;
}

const HEAD_LENGTH = 8;

export class TextSearch {
  private readonly wanted = new Set<string>();
  /** By their first few characters, the lengths that the strings have. */
  private readonly lengths = new Map<string, Set<number>>();
  private readonly headLengths = new Set<number>();
  /** A bit for each pair of characters that some string begins with, which rules out most places cheaply. */
  private readonly openings = new Uint32Array(2 ** 11);

  get size(): number {
    return this.wanted.size;
  }

  add(text: string): void {
    const head = text.slice(0, HEAD_LENGTH);
    this.wanted.add(text);
    this.headLengths.add(head.length);
    this.lengths.getOrInsertComputed(head, () => new Set()).add(text.length);
    const seconds = text.length > 1 ? [text.charCodeAt(1)] : new Uint8Array(256).keys();
    for (const second of seconds) {
      const pair = pairOf(text.charCodeAt(0), second);
      this.openings[pair >> 5] = (this.openings[pair >> 5] ?? 0) | (1 << pair);
    }
  }

  /** Every occurrence, in the order of their starts. They may overlap. */
  rangesIn(text: string): TextRange[] {
    const ranges: TextRange[] = [];
    for (let start = 0; start < text.length; start++) {
      const pair = pairOf(text.charCodeAt(start), text.charCodeAt(start + 1));
      if (((this.openings[pair >> 5] ?? 0) & (1 << pair)) === 0) continue;
      for (const headLength of this.headLengths) {
        for (const length of this.lengths.get(text.slice(start, start + headLength)) ?? []) {
          const end = start + length;
          if (end <= text.length && this.wanted.has(text.slice(start, end))) ranges.push({ start, end });
        }
      }
    }
    return ranges;
  }
}

function pairOf(first: number, second: number): number {
  return ((first & 255) << 8) | (second & 255);
}

export function rangesOf(pattern: RegExp, text: string): TextRange[] {
  return Array.from(text.matchAll(pattern), ({ index, 0: found }) => ({ start: index, end: index + found.length }));
}

/** Ranges that overlap are replaced as one, so that no part of either is left. */
export function replaceRanges(text: string, ranges: TextRange[], replacement: (found: string) => string): string {
  if (ranges.length === 0) return text;
  const merged: TextRange[] = [];
  for (const { start, end } of ranges.toSorted((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (last && start < last.end) last.end = Math.max(last.end, end);
    else merged.push({ start, end });
  }
  const pieces = merged.map(
    ({ start, end }, index) => text.slice(merged[index - 1]?.end, start) + replacement(text.slice(start, end)),
  );
  return pieces.join("") + text.slice(merged.at(-1)?.end);
}
