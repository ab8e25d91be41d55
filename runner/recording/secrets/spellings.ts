// The ways in which a secret can stand in a text.
import { type TextRange, TextSearch } from "./text-search.js";

/** A shorter secret occurs inside other text by chance, so it is only found where it stands as a word. */
const DISTINCTIVE_LENGTH = 8;
/** How we mark text that we have cut short, maybe in the middle of an escape. */
const CUT = /(?:%[\da-f]?|\\)?\.\.\./gi;
/** Less than this of a secret's start gives nothing away, and much else ends in it. */
const SHORTEST_START = 3;

export class Spellings {
  private readonly anywhere = new TextSearch();
  private readonly asWords = new TextSearch();
  private readonly byStart = new Map<string, string[]>();
  private longest = 0;

  add(secret: string): void {
    const isShort = secret.length < DISTINCTIVE_LENGTH;
    for (const spelling of spellingsOf(secret, isShort)) {
      (isShort ? this.asWords : this.anywhere).add(spelling);
      this.byStart.getOrInsert(spelling.slice(0, SHORTEST_START), []).push(spelling);
      this.longest = Math.max(this.longest, spelling.length);
    }
  }

  /** With `mayBeCut`, also the start of a secret that runs into the mark of a cut. */
  rangesIn(text: string, mayBeCut: boolean): TextRange[] {
    const find = (within: string): TextRange[] =>
      this.wholeRangesIn(within).concat(mayBeCut ? this.cutRangesIn(within) : []);
    return find(text).concat(percentEncoded(text, find));
  }

  private wholeRangesIn(text: string): TextRange[] {
    const isWord = ({ start, end }: TextRange): boolean => !/[a-z\d]/i.test(text.charAt(start - 1) + text.charAt(end));
    const words = this.asWords.size > 0 ? this.asWords.rangesIn(text).filter(isWord) : [];
    return this.anywhere.rangesIn(text).concat(words);
  }

  private cutRangesIn(text: string): TextRange[] {
    let earliest = 0;
    return [...text.matchAll(CUT)].flatMap(({ index: end }) => {
      const first = Math.max(earliest, end - this.longest);
      earliest = end;
      for (let start = first; start <= end - SHORTEST_START; start++) {
        const candidates = this.byStart.get(text.slice(start, start + SHORTEST_START));
        if (candidates?.some((spelling) => spelling.startsWith(text.slice(start, end)))) return [{ start, end }];
      }
      return [];
    });
  }
}

function spellingsOf(secret: string, isShort: boolean): Set<string> {
  const bytes = Buffer.from(secret);
  const whole = bytes.toBase64({ omitPadding: true });
  const base64 = [whole, ...(isShort ? [] : [0, 1, 2].map((offset) => base64Core(bytes, offset)))];
  return new Set([
    secret,
    // As percent decoding, a form, and JSON inside a string leave it.
    bytes.toString("latin1"),
    bytes.toString("latin1").replaceAll(" ", "+"),
    JSON.stringify(secret).slice(1, -1),
    ...base64,
    ...base64.map((text) => text.replaceAll("+", "-").replaceAll("/", "_")),
    ...(isShort ? [] : [bytes.toHex()]),
    // As a field gives it back that took it for bytes in URL-safe base64.
    ...(/^[\w-]{8,}=*$/.test(secret) ? [secret.replaceAll("-", "+").replaceAll("_", "/").replaceAll("=", "")] : []),
  ]);
}

/** The base64 digits that depend on `bytes` alone when they start `offset` bytes into a group of three. */
function base64Core(bytes: Buffer, offset: number): string {
  const digits = Buffer.concat([Buffer.alloc(offset), bytes]).toString("base64");
  return digits.slice(Math.ceil((offset * 8) / 6), Math.floor(((offset + bytes.length) * 8) / 6));
}

/** Encoders disagree on what to escape, so the text is decoded and searched, and the places are mapped back. */
function percentEncoded(text: string, find: (text: string) => TextRange[]): TextRange[] {
  if (!text.includes("%")) return [];
  const escapes: number[] = [];
  const decoded = text.replace(/%([0-9a-f]{2})/gi, (_, hex: string, index: number) => {
    escapes.push(index - 2 * escapes.length);
    return String.fromCharCode(Number.parseInt(hex, 16));
  });
  const original = (index: number): number => index + 2 * countBelow(escapes, index);
  return find(decoded).map(({ start, end }) => ({ start: original(start), end: original(end) }));
}

function countBelow(ascending: number[], limit: number): number {
  let [low, high] = [0, ascending.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((ascending[middle] ?? limit) < limit) low = middle + 1;
    else high = middle;
  }
  return low;
}
