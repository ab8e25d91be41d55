// Writes out the short forms of a suite file: `define`, `for` with `${name}`, `repeat` with `times`, and `noise`.
import { createHash } from "node:crypto";
import { quote } from "../input-error.js";
import { didYouMean } from "../suggest.js";
import { expected, readInteger } from "./typed-scalar.js";
import type { YamlFile } from "./yaml-file.js";
import { type Extent, exceededLimit } from "./yaml-limits.js";
import { entryOf, textNode, withoutKeys, type YamlMap, type YamlNode, type YamlScalar } from "./yaml-node.js";

/** The rows of the enclosing tables, innermost first. */
type Scope = { readonly row: ReadonlyMap<string, YamlNode>; readonly outer: Scope } | undefined;

const VARIABLE = /\$?\$\{([\w-]+)\}/g;
const COUNT_RANGE = [0n, 2n ** 32n - 1n] as const;
/** The keys of these types are the user's own data, so `for` and `repeat` mean nothing there. */
const FREE_FORM_TYPE = /(?:google\.protobuf\.(?:Struct|Value|ListValue)|\.WireDetails)$/;

/** The file with its tables and repeats written out, and without the top-level `define`, which only holds anchors. */
export function expandTemplates(file: YamlFile, { keepsOtherVariables = false } = {}): YamlFile {
  const root = file.root.kind === "map" ? withoutKeys(file.root, "define") : file.root;
  return file.withRoot(
    new Expander(file, keepsOtherVariables).expand(root, { scope: undefined, depth: 0, freeForm: false }),
  );
}

interface Context {
  readonly scope: Scope;
  readonly depth: number;
  readonly freeForm: boolean;
}

class Expander {
  private readonly spent: Extent = { values: 0, characters: 0, depth: 0 };

  constructor(
    private readonly file: YamlFile,
    /** A later reader has variables of its own, and the same escape. */
    private readonly keepsOtherVariables: boolean,
  ) {}

  expand(node: YamlNode, context: Context): YamlNode {
    if (node.kind === "scalar") return this.scalar(node, context);
    this.spend(node, 0, context.depth);
    const type = entryOf(node, "@type")?.value;
    const freeForm = context.freeForm || (type?.kind === "scalar" && FREE_FORM_TYPE.test(type.text));
    const inner = { scope: context.scope, depth: context.depth + 1, freeForm };
    if (node.kind === "list") return { ...node, items: node.items.flatMap((item) => this.items(item, inner)) };
    const entries = node.entries.map(({ key, value }) => ({
      key: this.interpolate(key, context.scope),
      value: this.expand(value, inner),
    }));
    const map = { ...node, entries };
    return freeForm ? map : (this.noise(map) ?? this.repeated(map));
  }

  /** One list entry, or with `for` one per row. */
  private items(node: YamlNode, context: Context): YamlNode[] {
    const table = context.freeForm ? undefined : entryOf(node, "for")?.value;
    if (node.kind !== "map" || !table) return [this.expand(node, context)];
    const rest = withoutKeys(node, "for");
    const template = (rest.entries.length === 1 && entryOf(rest, "each")?.value) || rest;
    return this.rows(this.expand(table, context)).flatMap((row) =>
      this.items(template, { ...context, scope: { row, outer: context.scope } }),
    );
  }

  private rows(table: YamlNode): Map<string, YamlNode>[] {
    if (table.kind === "scalar") {
      const length = Number(readInteger(this.file, table, COUNT_RANGE));
      this.spend(table, 0, 0, length);
      return Array.from(
        { length },
        (_, index) => new Map([["i", { ...textNode(`${index + 1}`, table.offset), value: index + 1 }]]),
      );
    }
    if (table.kind !== "list" || table.items.length === 0)
      throw expected(this.file, table, "a count or one or more rows");
    return table.items.map((row) => {
      if (row.kind !== "map") throw expected(this.file, row, "a row that maps names to values");
      return new Map(row.entries.map(({ key, value }) => [key.text, value]));
    });
  }

  /** Bytes that no compression shrinks, the same on every run. */
  private noise(map: YamlMap): YamlNode | undefined {
    const size = map.entries.length === 1 ? entryOf(map, "noise")?.value : undefined;
    if (!size) return undefined;
    const outputLength = Number(readInteger(this.file, size, COUNT_RANGE));
    this.spend(map, Math.ceil((outputLength * 4) / 3), 0);
    return textNode(createHash("shake128", { outputLength }).update("noise").digest("base64"), map.offset);
  }

  /** `repeat` takes text, or bytes as `{hex: ...}` or `{text: ...}`. */
  private repeated(map: YamlMap): YamlNode {
    const [unit, times] = [entryOf(map, "repeat")?.value, entryOf(map, "times")?.value];
    if (!unit || !times || map.entries.length !== 2) return map;
    const form = unit.kind === "map" && unit.entries.length === 1 ? unit.entries[0] : undefined;
    const piece = form?.value ?? unit;
    if (piece.kind !== "scalar")
      throw expected(this.file, unit, "text to repeat", ' Use "for" to repeat list entries.');
    const count = Number(readInteger(this.file, times, COUNT_RANGE));
    this.spend(map, piece.text.length * count, 0);
    const value: YamlScalar = { ...textNode(piece.text.repeat(count), map.offset), repeated: true };
    return form ? { ...map, entries: [{ key: form.key, value }] } : value;
  }

  /** A scalar that is nothing but a variable takes the variable's value, of whatever kind. */
  private scalar(node: YamlScalar, { scope, depth }: Context): YamlNode {
    const name = scope && /^\$\{([\w-]+)\}$/.exec(node.text)?.[1];
    if (!name) return this.interpolate(node, scope);
    const value = this.variable(name, node, scope);
    this.spendOnCopy(value, node, depth);
    return value;
  }

  private interpolate(node: YamlScalar, scope: Scope): YamlScalar {
    this.spend(node, node.text.length, 0);
    if (!scope || !node.text.includes("${")) return node;
    const text = node.text.replace(VARIABLE, (written, name: string) => {
      if (written.startsWith("$$")) return this.keepsOtherVariables ? written : written.slice(1);
      const value = this.variable(name, node, scope);
      if (value.kind !== "scalar") throw expected(this.file, value, `text, because ${written} is used inside text`);
      this.spend(node, value.text.length, 0);
      return value.text;
    });
    return textNode(text, node.offset);
  }

  private variable(name: string, place: YamlNode, scope: Scope): YamlNode {
    for (let level = scope; level; level = level.outer) {
      const value = level.row.get(name);
      if (value) return value;
    }
    if (this.keepsOtherVariables) return textNode(`\${${name}}`, place.offset);
    const hint = didYouMean(name, scope?.row.keys() ?? []);
    throw this.file.errorOn(place, `a row of "for" has no value for ${quote(name)}.${hint}`);
  }

  /** The value is shared, but each later reader walks it once per use. */
  private spendOnCopy(value: YamlNode, place: YamlNode, depth: number): void {
    this.spend(place, value.kind === "scalar" ? value.text.length : 0, depth);
    if (value.kind === "scalar") return;
    const children = value.kind === "list" ? value.items : value.entries.flatMap((entry) => [entry.key, entry.value]);
    for (const child of children) this.spendOnCopy(child, place, depth + 1);
  }

  private spend(place: YamlNode, characters: number, depth: number, values = 1): void {
    this.spent.values += values;
    this.spent.characters += characters;
    this.spent.depth = depth;
    const limit = exceededLimit(this.spent);
    if (limit)
      throw this.file.errorOn(
        place,
        `with its tables and repeats written out, the file is past the limit of ${limit}.`,
      );
  }
}
