import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { InputError } from "../../runner/input/input-error.js";
import { didYouMean } from "../../runner/input/suggest.js";
import { parseChecked } from "../../runner/input/yaml/checked-yaml.js";
import { readYamlFile } from "../../runner/input/yaml/yaml-file.js";
import { plainValue } from "../../runner/input/yaml/yaml-node.js";
import { folder, saved, yaml } from "./files.js";

describe("reading a file", () => {
  test.each(["\r\n", "\r", "\n"])("a byte order mark and %j line ends change nothing", (end) => {
    const path = saved("a.yaml", `\ufeff${["a: |", "  x", "  y", "b: [1, é]", ""].join(end)}`);
    expect(plainValue(readYamlFile(path).root)).toEqual({ a: "x\ny\n", b: [1, "é"] });
    expect(readYamlFile(path).errorAt(["b", 1, "deeper"], "no").message).toBe(`${path}:4:8: no`);
  });

  test.each(["---\na: 1", "%YAML 1.2\n---\na: 1\n...\n", "a: 1\n---\n# no more\n\n--- # nor here\n", "{a: 1}\n---"])(
    "marks around one document change nothing: %j",
    (text) => expect(plainValue(yaml(text).root)).toEqual({ a: 1 }),
  );

  test.each([
    ["a: 1\n---\nb: 2", "3:1"],
    ["a: 1\n...\nb: 2", "3:1"],
    ["a: |\n  x\n--- [broken", "3:5"],
    ["---\n# first\n---\n- b", "4:1"],
    ["a: 1\n---\n---\n  text", "4:3"],
  ])("a second document is refused: %j", (text, place) => {
    expect(() => yaml(text)).toThrow(`f.yaml:${place}: a second YAML document`);
  });

  test("own keys win over merged ones, and earlier sources over later", () => {
    const { root } = yaml("- &x {a: 1, b: 1}\n- &y {b: 2, c: 2}\n- {c: 3, <<: [*x, *y], a: 3}\n- {'<<': 4}");
    expect(plainValue(root).slice(2)).toEqual([{ a: 3, b: 1, c: 3 }, { "<<": 4 }]);
  });

  test.each([
    ["missing", () => join(folder, "none.yaml"), /none\.yaml: cannot read the file: no such file/],
    ["a folder", () => folder, /cannot read the file/],
    ["UTF-16", () => saved("u.yaml", Buffer.from("\ufeffa: 1", "utf16le")), /not UTF-8/],
    ["too large", () => saved("l.yaml", "#".repeat(4 * 1024 * 1024 + 1)), /limit of 4 MiB/],
  ])("a file that is %s is refused", (_, path, message) => {
    expect(() => readYamlFile(path())).toThrow(InputError);
    expect(() => readYamlFile(path())).toThrow(message);
  });

  const chain = (count, link) =>
    ["- &a0 [x]", ...Array.from({ length: count }, (_, i) => `- &a${i + 1} ${link(`*a${i}`)}`)].join("\n");

  test.each([
    ["a tab", "a:\n\tb: 1", /^f\.yaml:2:1: not valid YAML.*Tabs/],
    ["a no-break space", "a:\u00a0x\nb: 1", 'at "a:\\u{a0}x"'],
    ["a stray bracket", "a: 1\n]", /^f\.yaml:2:1: not valid YAML/],
    ["a stray bracket after a flow mapping", "{a: 1}\n}", /^f\.yaml:2:1: not valid YAML/],
    ["a repeated key", "a: 1\na: 2", /^f\.yaml:2:1: the key "a" is given twice/],
    ["a misspelt alias", "a: &base 1\nb: *bsae", /2:4: no anchor named "bsae".*Did you mean "base"/],
    ["an unquoted pattern", "a: **/x", /in quotes/],
    ["an alias in its anchor", "&a [*a]", /inside its own anchor/],
    ["deep brackets", "[".repeat(500_000), /100 levels/],
    ["deep dashes", "- ".repeat(500_000), /100 levels/],
    ["depth through aliases", chain(200, (alias) => `[${alias}]`), /100 levels/],
    ["an alias bomb", chain(30, (alias) => `[${alias}, ${alias}]`), /1000000 values/],
    ["a text bomb", `- &a ${"x".repeat(1 << 20)}\n- [${"*a,".repeat(70)}]`, /64 MiB/],
  ])("%s is refused", (_, text, message) => {
    expect(() => yaml(text)).toThrow(message);
  });
});

describe("checking against a schema", () => {
  const step = z.union([z.array(z.string()), z.strictObject({ run: z.array(z.string()) })]);
  const schema = z.strictObject({
    name: z.string(),
    side: z.enum(["client", "server"]).default("client"),
    steps: z.array(step).default([]),
  });

  test("gives the typed value at the keys, and takes an empty file for an empty mapping", () => {
    expect(parseChecked(yaml("x: [{name: a}]"), schema, ["x", 0])).toEqual({ name: "a", side: "client", steps: [] });
    expect(parseChecked(yaml("# nothing\n"), z.strictObject({}))).toEqual({});
  });

  test.each([
    ["nmae: a", 'f.yaml:1:1: unknown key "nmae". Did you mean "name"?'],
    ["name: a\nside: Servr", '2:1: side: expected one of client, server, found "Servr". Did you mean "server"?'],
    ["side: client", "1:1: name is missing."],
    ["name: 1.10", '1:1: name: expected text, found "1.10". Put it in quotes.'],
    ["name: a\nsteps:\n  - rnu: []", '3:5: unknown key "rnu".'],
    ["name: a\nsteps:\n  - go build", '3:5: steps[0]: expected a list or a mapping, found "go build".'],
    ["[]", "the file: expected a mapping, found a list."],
    ['"\\e[2J\\x9b": 1', 'unknown key "\\u001b[2J\\u{9b}".'],
  ])("explains %j", (text, message) => {
    expect(() => parseChecked(yaml(text), schema)).toThrow(message);
  });
});

test("a suggestion is the closest candidate, if any is close", () => {
  expect(didYouMean("GRPC-WEB", ["grpc", "grpc-web"])).toBe(' Did you mean "grpc-web"?');
  expect(didYouMean("quic", ["grpc", "grpc-web"])).toBe("");
});
