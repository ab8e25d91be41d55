export const YAML_LIMITS = {
  fileMiB: 4,
  /** Words, punctuation and runs of white space: the parser's time and memory follow this count. */
  tokens: 1_000_000,
  depth: 100,
  /** These two hold once aliases, tables and repeats are written out. */
  values: 1_000_000,
  textMiB: 64,
} as const;

export interface Extent {
  values: number;
  characters: number;
  depth: number;
}

/** The limit that a tree of this extent is past, in words. */
export function exceededLimit({ values, characters, depth }: Extent): string | undefined {
  if (depth > YAML_LIMITS.depth) return `${YAML_LIMITS.depth} levels of nesting`;
  if (values > YAML_LIMITS.values) return `${YAML_LIMITS.values} values`;
  if (characters > YAML_LIMITS.textMiB * 1024 * 1024) return `${YAML_LIMITS.textMiB} MiB of text`;
  return undefined;
}
