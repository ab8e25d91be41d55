// Keeps credentials out of recordings and reports. Labels are counted, never hashed: a hash of a weak secret gives it away.
import type { Metadata, Observation } from "./observation.js";
import type { Expectation } from "./records.js";

const [WHOLE_NAMES, SUFFIXES] = ["authorization|cookie|api-?key", "token|secret|password|credentials?|jwt"];
const CREDENTIAL_NAME = new RegExp(`^(?:(?:.*-)?(?:${WHOLE_NAMES})|.+-(?:${SUFFIXES}))(?:-bin)?$`, "i");
const CREDENTIAL_NAME_END = new RegExp(`(?:${WHOLE_NAMES}|${SUFFIXES})(?:-bin)?"`, "i");
const LABEL = /<secret \d+>/g;

/** A shorter secret occurs inside other text by chance, so it is only replaced where it stands as a word. */
const DISTINCTIVE_LENGTH = 8;

/** The format's own words. A test token such as `error` must not rename a field, and the word gives nothing away. */
const FORMAT_WORDS = new Set(
  `run pace full quiet alone outcome kind observed hung refused errored observation calls result telemetry method step
  requests headers messages trailers error code message details type value bytes journal ran cancelled clean failed
  spans metrics name attributes events status parent unit`.split(/\s+/),
);

interface Secret {
  label: string;
  spellings: string[];
  wholeWordsOnly: boolean;
}

interface Match {
  start: number;
  end: number;
  label: string;
}

export class Secrets {
  readonly #known = new Map<string, Secret>();

  /** Hides `value` from now on. */
  add(value: string): void {
    const secret = value.trim();
    if (secret === "" || this.#known.has(secret) || secret.search(LABEL) >= 0) return;
    const wholeWordsOnly = secret.length < DISTINCTIVE_LENGTH;
    const label = `<secret ${this.#known.size + 1}>`;
    this.#known.set(secret, { label, spellings: spellingsOf(secret, wholeWordsOnly), wholeWordsOnly });
  }

  /** Hides the values of credential headers, also where a reply or a span repeats the headers. */
  learn(source: Observation | Expectation | Metadata): void {
    visitNamedValues(source, (name, values) => {
      if (!CREDENTIAL_NAME.test(name)) return;
      for (const value of [values].flat()) {
        if (typeof value === "string") for (const part of credentialsIn(name, value)) this.add(part);
      }
    });
  }

  /** False if `learn` would find nothing in the value that has this JSON text, which is far quicker to search. */
  static mayTeach(jsonText: string): boolean {
    return CREDENTIAL_NAME_END.test(jsonText);
  }

  /** A copy of `json` with labels in place of secrets, or `json` itself while no secret is known. */
  redact<T>(json: T): T {
    return this.#known.size === 0 ? json : (this.#redactValue(json) as T);
  }

  #redactValue(value: unknown): unknown {
    if (typeof value === "string") return this.#redactText(value);
    if (Array.isArray(value)) return value.map((item) => this.#redactValue(item));
    if (typeof value !== "object" || value === null) return value;
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [this.#redactText(key), this.#redactValue(item)]),
    );
  }

  #redactText(text: string): string {
    if (FORMAT_WORDS.has(text)) return text;
    const secrets = [...this.#known.values()];
    const matches = [...matchesIn(text, secrets), ...percentEncodedMatchesIn(text, secrets)];
    if (matches.length === 0) return text;
    // A label from an earlier pass stands for itself, even if a secret is the word `secret`.
    const labels = [...text.matchAll(LABEL)].map(({ index, 0: label }) => ({
      start: index,
      end: index + label.length,
      label,
    }));
    return replaceMatches(text, [...labels, ...matches]);
  }
}

/** Finds metadata in its three shapes: `[name, values]`, `{ name, value }`, and a key such as `http.request.header.name`. */
function visitNamedValues(json: unknown, visit: (name: string, values: unknown) => void): void {
  if (typeof json !== "object" || json === null) return;
  if (Array.isArray(json)) {
    if (typeof json[0] === "string" && Array.isArray(json[1])) visit(json[0], json[1]);
    for (const item of json) visitNamedValues(item, visit);
    return;
  }
  if ("name" in json && typeof json.name === "string" && "value" in json) visit(json.name, json.value);
  for (const [key, value] of Object.entries(json)) {
    visit(key.slice(key.lastIndexOf(".") + 1), value);
    visitNamedValues(value, visit);
  }
}

/** The header's value, and the parts of it that a server may repeat by themselves. */
function credentialsIn(name: string, value: string): string[] {
  if (/cookie$/i.test(name)) {
    const pairs = value.split(";").slice(0, /^set-/i.test(name) ? 1 : undefined);
    const values = pairs.map((pair) => pair.slice(pair.indexOf("=") + 1).replaceAll('"', ""));
    return [value, ...values.filter((part) => part.length >= DISTINCTIVE_LENGTH)];
  }
  const [, scheme, token] = /^\s*([a-z][\w-]*) +(\S.*)$/i.exec(value) ?? [];
  if (token === undefined) return [value];
  if (scheme?.toLowerCase() !== "basic") return [value, token];
  const userAndPassword = Buffer.from(token, "base64").toString();
  return [value, token, userAndPassword.slice(userAndPassword.indexOf(":") + 1)];
}

function spellingsOf(secret: string, wholeWordsOnly: boolean): string[] {
  const bytes = Buffer.from(secret);
  const whole = bytes.toString("base64");
  const embedded = wholeWordsOnly ? [] : [0, 1, 2].map((offset) => base64Core(bytes, offset));
  const base64 = [whole, whole.replaceAll("=", ""), ...embedded];
  return [
    ...new Set([
      secret,
      // As percent decoding, a form, and JSON inside a string leave it.
      bytes.toString("latin1"),
      bytes.toString("latin1").replaceAll(" ", "+"),
      JSON.stringify(secret).slice(1, -1),
      ...base64,
      ...base64.map((text) => text.replaceAll("+", "-").replaceAll("/", "_")),
    ]),
  ];
}

/** The base64 digits that depend on `bytes` alone when they start `offset` bytes into a group of three. */
function base64Core(bytes: Buffer, offset: number): string {
  const digits = Buffer.concat([Buffer.alloc(offset), bytes]).toString("base64");
  return digits.slice(Math.ceil((offset * 8) / 6), Math.floor(((offset + bytes.length) * 8) / 6));
}

function* matchesIn(text: string, secrets: Secret[]): Generator<Match> {
  for (const { label, spellings, wholeWordsOnly } of secrets) {
    for (const spelling of spellings) {
      for (let start = text.indexOf(spelling); start >= 0; start = text.indexOf(spelling, start + spelling.length)) {
        const end = start + spelling.length;
        if (!wholeWordsOnly || !/\w/.test(text.charAt(start - 1) + text.charAt(end))) yield { start, end, label };
      }
    }
  }
}

/** Encoders disagree on what to escape, so the text is decoded and searched, and the places are mapped back. */
function percentEncodedMatchesIn(text: string, secrets: Secret[]): Match[] {
  if (!text.includes("%")) return [];
  const escapes: number[] = [];
  const decoded = text.replace(/%([0-9a-f]{2})/gi, (_, hex: string, index: number) => {
    escapes.push(index - 2 * escapes.length);
    return String.fromCharCode(Number.parseInt(hex, 16));
  });
  const original = (index: number): number => index + 2 * countBelow(escapes, index);
  return [...matchesIn(decoded, secrets)].map(({ start, end, label }) => ({
    start: original(start),
    end: original(end),
    label,
  }));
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

/** The longest match at a place wins. Matches that overlap each get their label, so that no part of either is left. */
function replaceMatches(text: string, matches: Match[]): string {
  let result = "";
  let position = 0;
  for (const { start, end, label } of matches.sort((a, b) => a.start - b.start || b.end - a.end)) {
    if (end <= position) continue;
    result += text.slice(position, start) + label;
    position = end;
  }
  return result + text.slice(position);
}
