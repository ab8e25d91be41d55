import { Composer, CST, isAlias, isMap, isScalar, Lexer, type ParsedNode, Parser, type YAMLMap } from "yaml";
import { printable, quote } from "../input-error.js";
import { didYouMean } from "../suggest.js";
import { type Extent, exceededLimit, YAML_LIMITS } from "./yaml-limits.js";
import type { YamlEntry, YamlNode, YamlScalar } from "./yaml-node.js";

type Fail = (offset: number, message: string) => Error;

/** The lexemes that are no content: marks around documents, directives, comments and white space. */
const BETWEEN_DOCUMENTS = new Set<string | null>([
  "doc-start",
  "doc-end",
  "doc-mode",
  "directive-line",
  "byte-order-mark",
  "comment",
  "space",
  "newline",
]);

/** Parses the first document of `text`. `onMore` is told where content follows that. */
export function parseTree(text: string, fail: Fail, onMore: (offset: number) => void): YamlNode {
  // The library's own search for repeated keys takes quadratic time.
  const composer = new Composer({ uniqueKeys: false, merge: false, schema: "core", resolveKnownTags: false });
  const [document] = composer.compose(firstDocument(text, fail), true, text.length);
  const error = document?.errors[0];
  if (error) {
    // The cause is often a character that an editor does not show, such as a no-break space.
    const [rest = ""] = text.slice(error.pos[0]).split("\n", 1);
    throw fail(
      error.pos[0],
      `not valid YAML${rest && ` at ${quote(rest)}`}: ${printable(error.message.slice(0, 200))}.`,
    );
  }
  const tree = new TreeBuilder(fail).build(document?.contents ?? null, 0);
  const more = contentFrom(text, document?.range[2] ?? text.length);
  if (more !== undefined) onMore(more);
  return tree;
}

function contentFrom(text: string, start: number): number | undefined {
  let offset = start;
  for (const lexeme of new Lexer().lex(text.slice(start))) {
    if (!BETWEEN_DOCUMENTS.has(CST.tokenType(lexeme))) return offset;
    if (lexeme !== CST.DOCUMENT) offset += lexeme.length;
  }
  return undefined;
}

/** Drives the parser by hand, to refuse a file as soon as it passes a limit. */
function* firstDocument(text: string, fail: Fail): Generator<CST.Token> {
  const parser = new Parser();
  let tokens = 0;
  for (const lexeme of new Lexer().lex(text)) {
    for (const token of parser.next(lexeme)) {
      yield token;
      const ended = token.type === "doc-end" || (token.type === "document" && lexeme === "---");
      if (ended || token.type === "error") return;
    }
    if (++tokens > YAML_LIMITS.tokens) {
      throw fail(parser.offset, `the file is past the limit of ${YAML_LIMITS.tokens} YAML tokens.`);
    }
    // The stack also holds the document and the scalar being read.
    const limit = exceededLimit({ values: 0, characters: 0, depth: parser.stack.length - 2 });
    if (limit) throw fail(parser.offset, `the file is past the limit of ${limit}.`);
  }
  yield* parser.end();
}

/** An alias shares its anchor's node, so what it would expand to is measured without being built. */
class TreeBuilder {
  private readonly anchors = new Map<string, YamlNode | "open">();
  private readonly extents = new Map<YamlNode, Extent>();
  /** Merging copies entries, so it is counted as it happens. */
  private merged = 0;

  constructor(private readonly fail: Fail) {}

  build(source: ParsedNode | null, fallbackOffset: number): YamlNode {
    if (source === null) return { kind: "scalar", offset: fallbackOffset, text: "", value: null };
    const offset = source.range[0];
    if (isAlias(source)) return this.anchored(source.source, offset);
    if (source.anchor) this.anchors.set(source.anchor, "open");
    let node: YamlNode;
    if (isScalar(source)) {
      node = { kind: "scalar", offset, text: source.source, value: source.value as YamlScalar["value"] };
    } else if (isMap(source)) {
      node = this.map(source);
    } else {
      const items = source.items.map((item) => this.build(item, offset));
      node = this.measured({ kind: "list", offset, items }, items);
    }
    if (source.anchor) this.anchors.set(source.anchor, node);
    return node;
  }

  private anchored(name: string, offset: number): YamlNode {
    const node = this.anchors.get(name);
    if (node === "open") throw this.fail(offset, `the alias ${quote(name)} stands inside its own anchor.`);
    if (node) return node;
    const hint = didYouMean(name, this.anchors.keys()) || ' Put text that starts with "*" in quotes.';
    throw this.fail(offset, `no anchor named ${quote(name)} comes before this alias.${hint}`);
  }

  private map(source: YAMLMap.Parsed): YamlNode {
    const offset = source.range[0];
    const own = new Set<string>();
    const entries = new Map<string, YamlEntry>();
    const children: YamlNode[] = [];
    for (const pair of source.items) {
      const key = this.build(pair.key, offset);
      if (key.kind !== "scalar")
        throw this.fail(
          key.offset,
          'a key must be text, not a list or a mapping. Put one that starts with "[" or "{" in quotes.',
        );
      if (own.has(key.text)) throw this.fail(key.offset, `the key ${quote(key.text)} is given twice.`);
      own.add(key.text);
      const value = this.build(pair.value, key.offset);
      children.push(key, value);
      if (key.text === "<<" && isScalar(pair.key) && pair.key.type === "PLAIN") this.merge(entries, { key, value });
      else entries.set(key.text, { key, value });
    }
    return this.measured({ kind: "map", offset, entries: [...entries.values()] }, children);
  }

  /** A mapping's own keys win over merged ones, and an earlier source over a later. */
  private merge(entries: Map<string, YamlEntry>, { key, value }: YamlEntry): void {
    for (const source of value.kind === "list" ? value.items : [value]) {
      if (source.kind !== "map") throw this.fail(key.offset, '"<<" takes a mapping or a list of mappings.');
      for (const entry of source.entries) entries.getOrInsert(entry.key.text, entry);
      this.merged += source.entries.length;
      this.check({ values: this.merged, characters: 0, depth: 0 }, key.offset);
    }
  }

  private measured(node: YamlNode, children: readonly YamlNode[]): YamlNode {
    const total: Extent = { values: 1, characters: 0, depth: 1 };
    for (const child of children) {
      const extent = this.extents.get(child);
      total.values += extent?.values ?? 1;
      total.characters += child.kind === "scalar" ? child.text.length : (extent?.characters ?? 0);
      total.depth = Math.max(total.depth, (extent?.depth ?? 0) + 1);
    }
    this.check(total, node.offset);
    this.extents.set(node, total);
    return node;
  }

  private check(extent: Extent, offset: number): void {
    const limit = exceededLimit(extent);
    if (limit) throw this.fail(offset, `with its aliases written out, the file is past the limit of ${limit}.`);
  }
}
