import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { callGenerator } from "../../runner/explore/calls/generator.js";
import { requirementOf } from "../../runner/explore/calls/requirements.js";
import { suiteText } from "../../runner/explore/drafts/suite-text.js";
import { combined, simpler, subsumes, weightOf } from "../../runner/explore/drafts/tree.js";
import { AlikeWaivers } from "../../runner/explore/search/alike-waivers.js";
import { draftAt } from "../../runner/explore/search/exploration.js";
import { YamlFile } from "../../runner/input/yaml/yaml-file.js";
import { plainValue } from "../../runner/input/yaml/yaml-node.js";
import { readSuite } from "../../runner/plan/suites/suite-file.js";

const generator = callGenerator(() => ({ cases: [], calls: new Map() }), { suiteName: "Mine" });
const draftsOf = (seed, length) => Array.fromAsync({ length }, (_, index) => draftAt(generator, seed, index));
const load = (drafts) => {
  const entries = drafts.map((draft, index) => ({ ...generator.entryOf(draft), name: `case-${index}` }));
  return readSuite(new YamlFile("mine.yaml", suiteText(generator.suiteOf(entries)))).definition.testCases;
};

describe("generated calls", async () => {
  const drafts = await draftsOf(1, 200);

  test("depend on the seed and the position alone", async () => {
    expect(await draftsOf(1, 20)).toEqual(drafts.slice(0, 20));
    expect(await draftsOf(2, 20)).not.toEqual(drafts.slice(0, 20));
  });

  test("all load as a suite, and reach every stream type and level", () => {
    const cases = load(drafts);
    expect(new Set(cases.map(({ request }) => request?.streamType)).size).toBe(5);
    expect(new Set(cases.map(({ level }) => level)).size).toBe(3);
  });

  test("shrink in steps that each lower the weight, and that load too", () => {
    for (const draft of drafts.slice(0, 12)) {
      const steps = simpler(draft);
      expect(steps.filter((step) => weightOf(step) >= weightOf(draft))).toEqual([]);
      const playable = steps.filter((step, index) => index % 7 === 0 && generator.isPlayable(step as object));
      expect(load([draft, ...playable])).toHaveLength(playable.length + 1);
    }
  });

  test.each([
    ["a plain call", {}, undefined],
    ["a header that a server may refuse for its size", { requestHeaders: [{ values: [{ length: 9000 }] }] }, "parity"],
    ["an error that carries a large echo", { error: {}, request: { length: 9000 } }, "parity"],
    ["an empty header", { responseHeaders: [{ values: [{ text: "" }] }] }, "parity"],
    ["a cancel that races replies", { shape: 1, ending: { kind: 2 } }, "parity"],
    ["a timeout that a server may clamp", { timeoutMs: 10 ** 8 }, "should"],
  ])("demand no more than the specifications for %s", (_name, draft, level) => {
    expect(requirementOf(draft).level).toBe(level);
  });

  test.each([
    { requestHeaders: [{ name: "grpc-x" }] },
    { requestHeaders: [{ name: "te" }] },
    { requestHeaders: [{ name: "x-bin" }] },
    { responseTrailers: [{ values: [{ text: " a" }] }] },
    { request: { length: 200 * 1024 } },
    { shape: 4, replies: [{}], laterRequests: [{}] },
    { timeoutMs: 5 },
    { error: { message: { text: "a " } } },
  ])("leave out %j", (draft) => {
    expect(generator.isPlayable(draft)).toBe(false);
  });
});

test("a written suite reads back as it was, whatever its text holds", async () => {
  const text = fc.string({ unit: "binary" });
  const suite = fc.dictionary(text, fc.oneof(text, fc.array(fc.dictionary(text, fc.array(text)))), { minKeys: 1 });
  await fc.assert(
    fc.property(suite, (written) => {
      fc.pre(!JSON.stringify(written).includes('"<<"'));
      expect(plainValue(new YamlFile("mine.yaml", suiteText(written)).root)).toEqual(written);
    }),
    { seed: 1, numRuns: 50 },
  );
});

test("two steps combine into one that takes both", () => {
  const base = { a: 1, b: { c: "xy", d: [{ e: 5 }, { e: 6 }] } };
  const [one, other] = [{ b: { c: "xy", d: [{}, { e: 6 }] } }, { a: 1, b: { c: "x", d: [{ e: 5 }, { e: 2 }] } }];
  expect(combined(base, one, other)).toEqual({ b: { c: "x", d: [{}, { e: 2 }] } });
});

test("a known case explains only those that have what sets it off", () => {
  const known = { error: { message: { text: "%", length: 100 } } };
  expect(subsumes({ shape: 1, error: { message: { text: "a%b", length: 500 } } }, known)).toBe(true);
  expect(subsumes({ error: { message: { text: "a\u{1f6a2}", length: 500 } } }, known)).toBe(false);
  expect(subsumes({ error: { message: { text: "%", length: 50 } } }, known)).toBe(false);
});

describe("a waiver", () => {
  const at = { transport: "grpc-h2" };
  const waiverOf = (accept) => ({
    reason: "r",
    source: "s",
    case: ["Other/one"],
    where: [{ transport: ["grpc-h2"] }],
    accept,
  });
  const takes = (accept, path, value, place = at) =>
    new AlikeWaivers([waiverOf(accept)]).accepting(place, path, value) !== undefined;

  test("takes a value of its kind at its path and place, under any header name", () => {
    expect(takes({ "trailers.x-a": null }, "trailers.x-b", null)).toBe(true);
    expect(takes({ "messages[0].data": "one" }, "messages[3].data", "two")).toBe(true);
  });

  test("takes no other kind, path, place or code", () => {
    expect(takes({ "trailers.x-a": null }, "trailers.x-a", "changed")).toBe(false);
    expect(takes({ "trailers.x-a": null }, "headers.x-a", null)).toBe(false);
    expect(takes({ "trailers.x-a": null }, "trailers.x-a", null, { transport: "connect-h1" })).toBe(false);
    expect(takes({ "error.code": "internal" }, "error.code", "unknown")).toBe(false);
    expect(takes({ "error.code": "internal", "error.message": "lost" }, "error.message", "changed")).toBe(false);
  });
});
