// Mechanical one-line changes to the connect-es wire code in a bundle.
import { createHash } from "node:crypto";

export interface Mutant {
  /** The module, and the line counted from its start in the bundle. */
  place: string;
  /** The index of the line in the bundle. */
  line: number;
  before: string;
  after: string;
}

/** esbuild starts each module with a comment that holds its path. */
const MODULE_START = /^\/\/ (\S+\.[cm]?[jt]s)$/;
const WIRE_MODULE = /@connectrpc\/(connect-node\/.*|connect\/dist\/esm\/(?:protocol[\w-]*\/[\w-]+|http-headers)\.js)$/;
/** What TypeScript wrote for `for await`, `?.` and `??` when connect-es was compiled. */
const COMPILER_HELPER = /^var __\w+ = .*\{$/;
const COMPILER_LINE = /\be_\d|\b_[a-z]\d* = (?:true|false)\b|\b_[a-z]\d* = \w+\.return\b/;
const COMPILER_TEST = /[=!]== null (?:\|\||&&) \w+ [=!]== void 0/;
/** Wording, and anything else that an operator must not take for code. */
const NOT_CODE = new RegExp(
  ['"(?:[^"\\\\]|\\\\.)*"', "'[^']*'", "`.*`", "(?<=[(=] ?)/.+/", "//.*", "^\\s*/?\\*.*", "/\\*.*?\\*/"]
    .concat(COMPILER_TEST.source, "void 0")
    .join("|"),
  "g",
);

const SWAPS: Readonly<Record<string, string>> = {
  "===": "!==",
  "!==": "===",
  "==": "!=",
  "!=": "==",
  "<": "<=",
  "<=": "<",
  ">": ">=",
  ">=": ">",
  "&&": "||",
  "||": "&&",
  "+": "-",
  "-": "+",
  true: "false",
  false: "true",
};

const OPERATORS: readonly [site: RegExp, replace: (text: string) => string][] = [
  [/(?<= )(?:[=!]==?|[<>]=?|&&|\|\||[+-])(?= )|\b(?:true|false)\b/g, (text) => SWAPS[text] ?? text],
  [/(?<![\w.$])\d+(?:e\d+)?\b/g, (text) => String(Number(text) + 1)],
  [/\bCode\.\w+/g, (text) => (text === "Code.DataLoss" ? "Code.Internal" : "Code.DataLoss")],
  [/(?<=\bif \().*(?=\) \{$)/g, () => "false"],
  [/(?<=\bif \().*(?=\) \{$)/g, () => "true"],
  // A whole statement that declares nothing.
  [/(?<=^ +)(?!(?:const|let|var|return) )\w.*;$/g, () => ";"],
];

/** Every mutant of the wire code, in an order that the seed decides, and no two on one line. */
export function mutantsOf(bundle: string, seed: string): Mutant[] {
  const ranked = wireLines(bundle)
    .flatMap((site) => variants(site.before).map((after) => ({ ...site, after })))
    .map((mutant) => ({ mutant, rank: createHash("sha256").update(`${seed} ${mutant.place} ${mutant.after}`) }))
    .map(({ mutant, rank }) => ({ mutant, rank: rank.digest("hex") }))
    .sort((a, b) => (a.rank < b.rank ? -1 : 1));
  const taken = new Set<number>();
  return ranked.map(({ mutant }) => mutant).filter(({ line }) => !taken.has(line) && taken.add(line));
}

export function applyMutant(bundle: string, { line, after }: Mutant): string {
  return bundle.split("\n").with(line, after).join("\n");
}

function wireLines(bundle: string): Omit<Mutant, "after">[] {
  let module: { name: string | undefined; start: number } = { name: undefined, start: 0 };
  let inHelper = false;
  return bundle.split("\n").flatMap((before, line) => {
    const path = MODULE_START.exec(before)?.[1];
    if (path) module = { name: WIRE_MODULE.exec(path)?.[1]?.replace("/dist/esm", ""), start: line };
    if (/^\S/.test(before)) inHelper = COMPILER_HELPER.test(before);
    if (!module.name || inHelper || COMPILER_LINE.test(before)) return [];
    return [{ place: `${module.name}:${line - module.start}`, line, before }];
  });
}

function variants(line: string): string[] {
  const code = line.replace(NOT_CODE, (text) => "#".repeat(text.length));
  return OPERATORS.flatMap(([site, replace]) =>
    [...code.matchAll(site)].map(
      ({ 0: text, index }) => line.slice(0, index) + replace(text) + line.slice(index + text.length),
    ),
  );
}
