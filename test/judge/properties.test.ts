import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { describeRuns } from "../../runner/judge/findings/where.js";
import { readWaiverFile } from "../../runner/judge/waivers/waiver-file.js";
import { canonical, type Json } from "../../runner/recording/json.js";
import { selects } from "../../runner/recording/waiver.js";
import { waiverText } from "../../runner/report/common/waiver-text.js";
import { scratch, writeFiles } from "../support/cli.js";
import { EVERYWHERE, judgeRuns } from "./runs.js";

const SEEDED = { seed: 7, numRuns: 200 };
const message = fc
  .jsonValue({ maxDepth: 3, stringUnit: "binary" })
  .map((value): Json => JSON.parse(JSON.stringify(value)));
const twoMessages = fc.tuple(message, message).filter(([a, b]) => canonical(a) !== canonical(b));
const transport = fc.constantFrom(...EVERYWHERE.map((at) => at.transport));

test("runs that saw the same give no finding", async () => {
  await fc.assert(
    fc.property(message, (value) => {
      expect(judgeRuns(EVERYWHERE, () => ({ messages: [structuredClone(value)] }))).toMatchObject({
        green: true,
        findings: [],
      });
    }),
    SEEDED,
  );
});

test("any change on one transport is one finding there, which its printed waiver accepts", async () => {
  const folder = scratch();
  await fc.assert(
    fc.property(twoMessages, transport, ([usual, odd], oddOne) => {
      const seen = (at) => ({ messages: [at.transport === oddOne ? odd : usual] });
      const { green, findings } = judgeRuns(EVERYWHERE, seen);
      expect({ green, findings }).toMatchObject({
        green: false,
        findings: [{ where: [{ transport: [oddOne] }], tie: false }],
      });

      writeFiles(folder, { "w.yaml": findings[0].suggestedWaivers.map(waiverText).join("\n").replace('""', "why") });
      const waivers = readWaiverFile(join(folder, "w.yaml"));
      expect(judgeRuns(EVERYWHERE, seen, {}, { waivers }).green).toBe(true);
      expect(judgeRuns(EVERYWHERE, () => ({ messages: [usual] }), {}, { waivers }).staleWaivers).toHaveLength(1);
    }),
    SEEDED,
  );
});

test("the verdicts do not depend on the order of the runs", async () => {
  const codes = fc.array(fc.nat(2), { minLength: EVERYWHERE.length, maxLength: EVERYWHERE.length });
  await fc.assert(
    fc.property(codes, fc.shuffledSubarray(EVERYWHERE, { minLength: EVERYWHERE.length }), (values, shuffled) => {
      const outcomes = (places) =>
        judgeRuns(places, (at) => ({ messages: [values[EVERYWHERE.indexOf(at)]] }))
          .verdicts.map(({ name, outcome }) => `${name} ${outcome}`)
          .sort();
      expect(outcomes(shuffled)).toEqual(outcomes(EVERYWHERE));
    }),
    SEEDED,
  );
});

test("a description of where selects exactly the runs described", async () => {
  await fc.assert(
    fc.property(fc.subarray(EVERYWHERE), (inside) => {
      const boxes = describeRuns(
        inside,
        EVERYWHERE.filter((at) => !inside.includes(at)),
      );
      expect(EVERYWHERE.filter((at) => boxes.some((box) => selects(box, at)))).toEqual(inside);
    }),
    SEEDED,
  );
});
