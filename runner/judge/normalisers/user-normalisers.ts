// The user's own normalisers that rewrite values: masked fields, renamed ids and text patterns.
import { UNOBSERVED } from "../../recording/json.js";
import type { Observation } from "../../recording/observation.js";
import type { CaseRecord, UserNormaliser } from "../../recording/records.js";
import { SECRET_LABEL } from "../../recording/secrets/secret-labels.js";
import { rangesOf, replaceRanges, type TextRange, TextSearch } from "../../recording/secrets/text-search.js";
import { type Rewriter, UserData } from "../../recording/secrets/user-data.js";

const MASKED = "<masked>";
/** A shorter id could turn up inside other text by chance. */
const SHORTEST_EMBEDDED_ID = 8;

/** A user's text must not be mistaken for `UNOBSERVED`. */
const KEEP_APART: Rewriter = { text: (text) => (text.startsWith(UNOBSERVED) ? `${text}.` : text) };

export function applyUserNormalisers(observation: Observation, { normalisers = [], call }: CaseRecord): Observation {
  const ids = new Map<string, string>();
  const rewrite = (seen: Observation, rewriter: Rewriter): Observation =>
    new UserData(rewriter, call !== undefined).observation(seen);
  const rewriters = normalisers.flatMap((normaliser) => rewriterOf(normaliser, ids) ?? []);
  const rewritten = [...(call ? [] : [KEEP_APART]), ...rewriters].reduce(rewrite, observation);
  return ids.size > 0 ? rewrite(rewritten, mentionsOf(ids)) : rewritten;
}

/** The other kinds leave something out, which is done where the view is made. */
function rewriterOf(normaliser: UserNormaliser, ids: Map<string, string>): Rewriter | undefined {
  if ("mask" in normaliser) {
    const matches = fieldMatcher(normaliser.mask);
    return { named: (_value, keys) => (matches(keys) ? MASKED : undefined) };
  }
  if ("id" in normaliser) return renamer(fieldMatcher(normaliser.id), ids);
  if (!("text" in normaliser)) return undefined;
  const pattern = new RegExp(normaliser.text, "g");
  return { text: (text) => replaceRanges(text, wholeLabels(rangesOf(pattern, text), text), () => MASKED) };
}

/** A secret's label is masked whole or not at all: `\d+` must not make two secrets alike, nor `\S+` leave a number. */
function wholeLabels(ranges: TextRange[], text: string): TextRange[] {
  const labelEnds = new Map<number, number>();
  for (const { start, end } of ranges.length > 0 ? rangesOf(SECRET_LABEL, text) : []) {
    for (let inside = start + 1; inside < end; inside++) labelEnds.set(inside, end);
  }
  return ranges
    .map(({ start, end }) => ({ start: labelEnds.get(start) ?? start, end: labelEnds.get(end) ?? end }))
    .filter(({ start, end }) => start < end);
}

/** Numbers ids in the order in which they first appear, so that two fields that held one id still agree. */
function renamer(matches: (keys: readonly string[]) => boolean, ids: Map<string, string>): Rewriter {
  return {
    named: (value, keys) => {
      if ((typeof value !== "string" && typeof value !== "number") || value === "" || !matches(keys)) return undefined;
      const id = String(value);
      return /^<id \d+>$/.test(id) ? id : ids.getOrInsert(id, `<id ${ids.size + 1}>`);
    },
  };
}

function mentionsOf(ids: Map<string, string>): Rewriter {
  const embedded = new TextSearch();
  for (const id of ids.keys()) if (id.length >= SHORTEST_EMBEDDED_ID) embedded.add(id);
  return { text: (text) => ids.get(text) ?? replaceRanges(text, embedded.rangesIn(text), (id) => ids.get(id) ?? id) };
}

/** A field is named by the last keys of its path, in camelCase or snake_case. List positions do not count. */
function fieldMatcher(field: string): (keys: readonly string[]) => boolean {
  const plain = (key: string): string => key.replaceAll("_", "").toLowerCase();
  const wanted = (field.replace(/\[(?:\d*|\*)\]/g, "").match(/(?<=\[")[^"]*(?="\])|[^.[\]"]+/g) ?? []).map(plain);
  return (keys) =>
    wanted.length > 0 &&
    keys.length >= wanted.length &&
    keys.slice(-wanted.length).every((key, index) => wanted[index] === "*" || wanted[index] === plain(key));
}
