import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { plainValue } from "../../runner/input/yaml/yaml-node.js";
import { expandTemplates } from "../../runner/input/yaml/yaml-templates.js";
import { yaml } from "./files.js";

const expand = (text) => plainValue(expandTemplates(yaml(text)).root);

test.each([
  [
    '[{for: [{a: 1, b: [x]}, {a: 007, b: {}}], n: "n-${a}", v: "${b}"}]',
    [
      { n: "n-1", v: ["x"] },
      { n: "n-007", v: {} },
    ],
  ],
  ['[first, {for: 2, each: "${i}"}, {for: 0, each: none}, last]', ["first", 1, 2, "last"]],
  ['[{for: [{k: a}, {k: b}], each: {for: 2, each: "${k}${i}"}}]', ["a1", "a2", "b1", "b2"]],
  ['[{for: [{k: a}], "x-${k}": "$${k}"}, "${k}"]', [{ "x-a": "${k}" }, "${k}"]],
  ['{define: [&t {n: "${i}"}], list: [{<<: *t, for: 1}]}', { list: [{ n: 1 }] }],
  ["[{repeat: ab, times: 2}, {repeat: {hex: 0f}, times: 2}]", ["abab", { hex: "0f0f" }]],
  ['[{for: [{n: 3}], each: {repeat: a, times: "${n}"}}]', ["aaa"]],
])("writes out %s", (text, value) => {
  expect(expand(text)).toEqual(value);
});

test("noise is as long as asked, and does not compress", () => {
  const bytes = Buffer.from(expand("{noise: 4Ki}") as string, "base64");
  expect(bytes.length).toBe(4096);
  expect(gzipSync(bytes).length).toBeGreaterThan(4096);
});

test("the keys of a Struct stay the user's data", () => {
  const struct = { "@type": "x/google.protobuf.Struct", value: { a: [{ for: 2 }], b: { repeat: "a", times: 2 } } };
  expect(expand(JSON.stringify(struct))).toEqual(struct);
});

test.each([
  ["- for: [{code: 1}]\n  name: ${cdoe}", 'f.yaml:2:9: a row of "for" has no value for "cdoe". Did you mean "code"?'],
  ['[{for: [{a: []}], each: "x${a}"}]', "expected text, because ${a} is used inside text, found a list"],
  ["[{for: [a, b], each: x}]", "expected a row"],
  ["[{for: [], each: x}]", "one or more rows"],
  ["{repeat: [a], times: 2}", 'Use "for"'],
  ["{noise: 4000000000}", "64 MiB"],
  ["{repeat: a, times: -1}", "a whole number"],
  ["{repeat: a, times: 4000000000}", "64 MiB"],
  ["[{for: 4000000000, each: x}]", "1000000 values"],
  ["[{for: 1000, each: {for: 1000, each: {for: 1000, each: {for: 0}}}}]", "1000000 values"],
  ['[{for: [{a: [{for: 2000, each: x}]}], each: {for: 2000, each: "${a}"}}]', "1000000 values"],
  ['[{for: [{a: {repeat: a, times: 1Mi}}], each: {for: 100, each: "-${a}"}}]', "64 MiB"],
])("refuses %j", (text, message) => {
  expect(() => expand(text)).toThrow(message);
});
