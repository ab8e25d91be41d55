import * as fc from "fast-check";
import { expect, test } from "vitest";
import { compilePattern, PatternSet } from "../../runner/input/pattern.js";
import { readPatterns } from "../../runner/input/pattern-file.js";
import { saved } from "./files.js";

function byDefinition([head, ...rest], name) {
  if (head === undefined) return name.length === 0;
  if (head === "**")
    return byDefinition(rest, name) || (name.length > 0 && byDefinition([head, ...rest], name.slice(1)));
  return name.length > 0 && (head === "*" || head === name[0]) && byDefinition(rest, name.slice(1));
}

test("a set agrees with the definition, on matches and on the patterns left unmatched", async () => {
  const paths = (...segments) => fc.array(fc.array(fc.constantFrom(...segments), { minLength: 1, maxLength: 5 }));
  const property = fc.property(
    paths("a", "b", "a*", "", "*", "**"),
    paths("a", "b", "A", "a*", "", "*"),
    (patterns, names) => {
      const set = new PatternSet(patterns.map((pattern) => pattern.join("/")));
      for (const name of names) {
        expect(set.matches(name.join("/"))).toBe(patterns.some((pattern) => byDefinition(pattern, name)));
      }
      const idle = patterns.filter((pattern) => !names.some((name) => byDefinition(pattern, name)));
      expect(set.unmatched()).toEqual([...new Set(idle.map((pattern) => pattern.join("/")))].sort());
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 1000 });
});

test("many ** do not backtrack", () => {
  const matches = compilePattern(`${"**/a/".repeat(60)}b`);
  expect(matches(`${"a/".repeat(200)}c`)).toBe(false);
  expect(matches(`${"a/".repeat(200)}b`)).toBe(true);
});

test("thousands of patterns are matched against 200,000 names", () => {
  const set = new PatternSet(Array.from({ length: 5000 }, (_, i) => `**/unary/case-${i * 2}`));
  const names = Array.from({ length: 200_000 }, (_, i) => `Suite/axis:${i % 7}/unary/case-${i % 8000}`);
  expect(names.filter((name) => set.matches(name))).toHaveLength(100_000);
  expect(set.unmatched()).toHaveLength(1000);
});

test("files and plain values add up", () => {
  const path = saved("p.txt", "\ufeff# why\r\n\r\n  A/** \r\n@b # c\r\n");
  expect(readPatterns(["x", `@${path}`, "@", "y"])).toEqual(["x", "A/**", "@b # c", "y"]);
  expect(() => readPatterns([`@${path}.gone`])).toThrow(/p\.txt\.gone: cannot read/);
});
