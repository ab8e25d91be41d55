// The tree that every reader works on. Aliases and merge keys are already resolved, and nodes may be shared.
import { quote } from "../input-error.js";

export type YamlNode = YamlScalar | YamlList | YamlMap;

export interface YamlScalar {
  readonly kind: "scalar";
  /** Where the node starts in the file's text. */
  readonly offset: number;
  /** As written, less quotes and escapes: `007` stays "007". */
  readonly text: string;
  /** As YAML 1.2 reads it. */
  readonly value: string | number | boolean | null;
  /** Made by `repeat`, so it stands for its own characters where bytes are wanted, not for base64. */
  readonly repeated?: true;
}

interface YamlList {
  readonly kind: "list";
  readonly offset: number;
  readonly items: readonly YamlNode[];
}

export interface YamlMap {
  readonly kind: "map";
  readonly offset: number;
  readonly entries: readonly YamlEntry[];
}

export interface YamlEntry {
  readonly key: YamlScalar;
  readonly value: YamlNode;
}

export function textNode(text: string, offset: number): YamlScalar {
  return { kind: "scalar", offset, text, value: text };
}

export function isNull(node: YamlNode): boolean {
  return node.kind === "scalar" && node.value === null;
}

export function entryOf(node: YamlNode | undefined, key: string): YamlEntry | undefined {
  return node?.kind === "map" ? node.entries.find((entry) => entry.key.text === key) : undefined;
}

export function childOf(node: YamlNode | undefined, key: PropertyKey): YamlNode | undefined {
  return node?.kind === "list" ? node.items[Number(key)] : entryOf(node, String(key))?.value;
}

export function withoutKeys(map: YamlMap, ...keys: string[]): YamlMap {
  return { ...map, entries: map.entries.filter(({ key }) => !keys.includes(key.text)) };
}

/** The node as objects, arrays and scalars. */
export function plainValue(node: YamlNode): unknown {
  if (node.kind === "scalar") return node.value;
  if (node.kind === "list") return node.items.map(plainValue);
  return Object.fromEntries(node.entries.map(({ key, value }) => [key.text, plainValue(value)]));
}

/** What an error says it found. */
export function describeNode(node: YamlNode): string {
  if (node.kind !== "scalar") return node.kind === "list" ? "a list" : "a mapping";
  return isNull(node) ? "no value" : quote(node.text);
}
