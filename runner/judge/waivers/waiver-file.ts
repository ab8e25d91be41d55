import satisfies from "semver/functions/satisfies.js";
import validRange from "semver/ranges/valid.js";
import * as z from "zod";
import { orUndefined } from "../../input/or-undefined.js";
import { parseChecked, verbatim } from "../../input/yaml/checked-yaml.js";
import { readYamlFile } from "../../input/yaml/yaml-file.js";
import { isNull } from "../../input/yaml/yaml-node.js";
import { isObject, type Json } from "../../recording/json.js";
import { COORDINATE_KEYS, type Waiver } from "../../recording/waiver.js";

function oneOrMany<Schema extends z.ZodType>(item: Schema): z.ZodType<z.output<Schema>[]> {
  return z
    .union([item, z.array(item).min(1)])
    .transform((value) => (Array.isArray(value) ? value : [value]) as z.output<Schema>[]);
}

function hasValidPatterns(accepted: Json): boolean {
  if (!isObject(accepted)) return true;
  if (Array.isArray(accepted.anyOf)) return accepted.anyOf.every(hasValidPatterns);
  const { matches } = accepted;
  return typeof matches !== "string" || Boolean(orUndefined(() => new RegExp(matches)));
}

const values = z.record(z.string(), z.any().refine(hasValidPatterns, "`matches` is not a regular expression"));
const where = z.strictObject(Object.fromEntries(COORDINATE_KEYS.map((key) => [key, oneOrMany(z.string()).optional()])));

const waiverSchema = z.strictObject({
  reason: z.string().trim().min(1, "say why the difference is acceptable").describe("Why this is acceptable."),
  case: oneOrMany(z.string().min(1)).describe("Case names. `*` stands for one segment, `**` for any number."),
  where: oneOrMany(where).default([{}]).describe("The runs that it covers. Left out, it covers them all."),
  accept: values
    .refine((paths) => Object.keys(paths).length > 0, "name at least one path")
    .describe("By path: a value, { anyOf: [...] } or { matches: regular expression }. Null is an absent value."),
  elsewhere: values.optional().describe("By path: what the runs that are not covered have."),
  inAnyCase: z.boolean().optional().describe("Where its implementation is a stand-in, it covers every case."),
  intermittent: z.boolean().optional().describe("It may go a whole run without showing."),
  node: verbatim
    .refine((range) => validRange(range) !== null, 'expected a range of versions, such as "20" or ">=22"')
    .optional()
    .describe("The versions of Node that it applies on."),
});

/** A waiver file is a list, so that a printed entry can be pasted at its end. */
export const waiverFileSchema = z.array(waiverSchema);

/** The waivers in a file that apply on this version of Node. */
export function readWaiverFile(path: string): Waiver[] {
  const file = readYamlFile(path);
  if (isNull(file.root)) return [];
  return parseChecked(file, waiverFileSchema)
    .map((waiver, index) => ({ ...waiver, source: `${path}:${file.lineOf([index])}` }))
    .filter(({ node }) => node === undefined || satisfies(process.versions.node, node));
}
