import * as z from "zod";
import { type InputError, printable, quote } from "../input-error.js";
import { didYouMean, didYouMeanOrList, spelledAs } from "../suggest.js";
import type { YamlFile } from "./yaml-file.js";
import { childOf, describeNode, isNull, plainValue, type YamlNode } from "./yaml-node.js";

/** The message by which `parseChecked` knows to supply a scalar's source text. */
const VERBATIM = "expected text";

/** Text, also where YAML reads a number or a boolean: `3.10` and `007` stay those characters. */
export const verbatim = z.string({ error: VERBATIM }).meta({ type: ["string", "number", "boolean"] });

type Issue = z.core.$ZodIssue;
type Container = Record<PropertyKey, unknown> | undefined;

const TYPE_NAMES: Readonly<Record<string, string>> = {
  object: "a mapping",
  record: "a mapping",
  array: "a list",
  tuple: "a list",
  string: "text",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
};

/** The value at `keys`, checked against `schema`. An empty file, or nothing at `keys`, counts as `{}`. */
export function parseChecked<Schema extends z.ZodType>(
  file: YamlFile,
  schema: Schema,
  keys: readonly PropertyKey[] = [],
): z.output<Schema> {
  const node = file.nodeAt(keys);
  const value = node === undefined || isNull(node) ? {} : plainValue(node);
  let result = schema.safeParse(value, { error: ownWording });
  if (!result.success && respell(value, node, result.error.issues))
    result = schema.safeParse(value, { error: ownWording });
  if (result.success) return result.data;
  throw explain(file, keys, result.error.issues);
}

/** Corrects in place each enum value with the wrong letter case, and each `verbatim` value. True if there was one. */
function respell(
  root: unknown,
  node: YamlNode | undefined,
  issues: readonly Issue[],
  base: PropertyKey[] = [],
): boolean {
  const corrected = issues.map((issue) => {
    const path = [...base, ...issue.path];
    if (issue.code === "invalid_union") return respell(root, node, issue.errors.flat(), path);
    const text = meantText(issue, path.reduce(childOf, node));
    const key = path.pop() ?? "";
    const parent = path.reduce((value, step) => value?.[step] as Container, root as Container);
    if (!parent || text === undefined || parent[key] === text) return false;
    parent[key] = text;
    return true;
  });
  return corrected.includes(true);
}

function meantText(issue: Issue, node: YamlNode | undefined): string | undefined {
  if (node?.kind !== "scalar" || isNull(node)) return undefined;
  if (issue.message === VERBATIM) return node.text;
  const isChoice = issue.code === "invalid_value" && typeof node.value === "string";
  return isChoice ? spelledAs(node.text, issue.values.map(String)) : undefined;
}

/** Only here does an issue still know its schema, and so the keys or values that would have been right. */
function ownWording(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === "unrecognized_keys") {
    const key = issue.keys[0] ?? "";
    const known = Object.keys((issue.inst as z.ZodObject | undefined)?.shape ?? {});
    return `unknown key ${quote(key)}.${didYouMeanOrList(key, known, "The keys here are")}`;
  }
  if (issue.code === "invalid_value" && issue.input !== undefined) {
    const allowed = issue.values.map(String);
    const found = typeof issue.input === "object" ? "" : String(issue.input);
    return `expected one of ${allowed.join(", ")}${found && `, found ${quote(found)}`}.${didYouMean(found, allowed)}`;
  }
  return undefined;
}

function explain(file: YamlFile, base: readonly PropertyKey[], issues: readonly Issue[]): InputError {
  // A misspelt key also makes the right one missing, and the misspelling is the cause.
  const issue = issues.find(isUnknownKey) ?? (issues[0] as Issue);
  const keys = [...base, ...issue.path];
  if (issue.code === "unrecognized_keys") return file.errorAt([...keys, issue.keys[0] ?? ""], issue.message);
  const node = file.nodeAt(keys);
  const name = pathName(keys);
  if (node === undefined && issue.code !== "custom") return file.errorAt(keys, `${name} is missing.`);
  const branches = issue.code === "invalid_union" ? issue.errors : [[{ ...issue, path: [] }]];
  const expected = branches.map(expectedType);
  if (node && expected.length > 0 && !expected.includes(undefined)) {
    const hint = node.kind === "scalar" && !isNull(node) && expected.includes("text") ? " Put it in quotes." : "";
    const wanted = [...new Set(expected)].join(" or ");
    return file.errorAt(keys, `${name}: expected ${wanted}, found ${describeNode(node)}.${hint}`);
  }
  // Of a union, the branch of the right type with the fewest complaints is the one that was meant.
  const [closest] = branches.filter((_, index) => !expected[index]).sort((a, b) => a.length - b.length);
  if (issue.code === "invalid_union" && closest) return explain(file, keys, closest);
  return file.errorAt(keys, `${name}: ${issue.message}`);
}

function isUnknownKey(issue: Issue): boolean {
  return issue.code === "unrecognized_keys";
}

/** The type that was wanted, if these issues say that the value as a whole has another. */
function expectedType([issue]: readonly Issue[]): string | undefined {
  if (issue?.code !== "invalid_type" || issue.path.length > 0) return undefined;
  return TYPE_NAMES[issue.expected] ?? issue.expected;
}

function pathName(keys: readonly PropertyKey[]): string {
  const steps = keys.map((key) => (typeof key === "number" ? `[${key}]` : `.${String(key)}`));
  return printable(steps.join("").replace(/^\./, "")) || "the file";
}
