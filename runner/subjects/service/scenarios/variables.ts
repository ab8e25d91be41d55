// `${name}` in a scenario: checked when the file is read, and filled in when the step is played.
import { quote } from "../../../input/input-error.js";
import { didYouMeanOrList } from "../../../input/suggest.js";
import { readText } from "../../../input/yaml/typed-scalar.js";
import type { YamlFile } from "../../../input/yaml/yaml-file.js";
import { isNull, textNode, type YamlNode } from "../../../input/yaml/yaml-node.js";
import type { Json } from "../../../recording/json.js";
import type { EnvironmentUses, HeaderValues, Template, Values } from "./scenario.js";

/** `$${` is a plain `${`. */
const VARIABLE = /\$?\$\{([^{}]*)\}/g;
const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;
export const ENVIRONMENT_PREFIX = "env:";

/** Why a name that is a variable elsewhere is none here. */
const UNAVAILABLE = new Map([
  ["url", " Only a service with `server` or `url` has one."],
  ["tmp", " Only a service with `server` has one."],
  ["side", " Only a scenario with `sides` has one."],
]);

/** The variables that exist at one point of a file. */
export class Scope {
  readonly environment: EnvironmentUses = new Map();
  readonly names: Set<string>;

  constructor(
    readonly file: YamlFile,
    names: string[],
  ) {
    this.names = new Set(names);
  }

  /** Refuses an unknown variable anywhere in `node`. */
  check(node: YamlNode): void {
    if (node.kind === "list") for (const item of node.items) this.check(item);
    else if (node.kind === "map") for (const { value } of node.entries) this.check(value);
    else for (const name of variablesIn(node)) this.use(name, node);
  }

  text(node: YamlNode): Template<string> {
    const text = readText(this.file, node);
    this.check(node);
    return (values) => fillText(text, values);
  }

  /** The words of a list as they were written, so that `1.10` and `007` stay what they are. */
  words(node: YamlNode | undefined): Template<string[]> {
    const words = node?.kind === "list" ? node.items.map((item) => this.text(item)) : [];
    return (values) => words.map((word) => word(values));
  }

  texts(node: YamlNode | undefined): Template<Record<string, string>> {
    const texts = (node?.kind === "map" ? node.entries : []).map(({ key, value }) => ({ key, fill: this.text(value) }));
    return (values) => Object.fromEntries(texts.map(({ key, fill }) => [key.text, fill(values)]));
  }

  /** Later mappings override earlier ones. */
  headers(...nodes: (YamlNode | undefined)[]): Template<HeaderValues> {
    const entries = nodes.flatMap((node) => (node?.kind === "map" ? node.entries : []));
    const headers = entries.map(({ key, value }) => {
      if (!HEADER_NAME.test(key.text)) throw this.file.errorOn(key, `${quote(key.text)} is no header name.`);
      if (value.kind === "scalar" && /[^\t -~]/.test(value.text.trim())) {
        throw this.file.errorOn(value, "a header's value has to be printable ASCII, on one line.");
      }
      return { name: key.text.toLowerCase(), fill: isNull(value) ? undefined : this.text(value) };
    });
    return (values) => Object.fromEntries(headers.map(({ name, fill }) => [name, fill?.(values) ?? null]));
  }

  private use(name: string, place: YamlNode): void {
    if (name.startsWith(ENVIRONMENT_PREFIX)) {
      const variable = name.slice(ENVIRONMENT_PREFIX.length);
      const unset = `the environment variable ${quote(variable)} is not set, or is empty.`;
      this.environment.set(variable, () => this.file.errorOn(place, unset));
    } else if (!this.names.has(name)) {
      const known = [...this.names, `${ENVIRONMENT_PREFIX}NAME`];
      const hint = UNAVAILABLE.get(name) ?? didYouMeanOrList(name, known, "The variables here are");
      throw this.file.errorOn(place, `unknown variable ${quote(name)}.${hint}`);
    }
  }
}

export function variablesIn(node: YamlNode): string[] {
  if (node.kind !== "scalar") return [];
  return [...node.text.matchAll(VARIABLE)].flatMap(([written, name = ""]) => (written.startsWith("$$") ? [] : [name]));
}

/** A scalar that is nothing but a variable takes the variable's value, of whatever kind. */
export function fillNode(node: YamlNode, values: Values): YamlNode {
  if (node.kind === "list") return { ...node, items: node.items.map((item) => fillNode(item, values)) };
  if (node.kind === "map") {
    return { ...node, entries: node.entries.map(({ key, value }) => ({ key, value: fillNode(value, values) })) };
  }
  if (!node.text.includes("${")) return node;
  const [name = ""] = variablesIn(node);
  return nodeOf(node.text === `\${${name}}` ? (values.get(name) ?? null) : fillText(node.text, values), node.offset);
}

function fillText(text: string, values: Values): string {
  return text.replace(VARIABLE, (written, name: string) => {
    if (written.startsWith("$$")) return written.slice(1);
    const value = values.get(name);
    return typeof value === "string" ? value : JSON.stringify(value);
  });
}

function nodeOf(value: Json, offset: number): YamlNode {
  if (Array.isArray(value)) return { kind: "list", offset, items: value.map((item) => nodeOf(item, offset)) };
  if (typeof value !== "object" || value === null) return { kind: "scalar", offset, text: String(value), value };
  const entries = Object.entries(value).map(([key, item]) => ({
    key: textNode(key, offset),
    value: nodeOf(item, offset),
  }));
  return { kind: "map", offset, entries };
}
