import { expect, test } from "vitest";
import { EVERYWHERE, judgeRuns } from "./runs.js";

test.each([
  [["S/case"], false, true],
  [["S/case", "S/left-out"], false, false],
  [["S/*"], false, false],
  [["S/*"], true, true],
])("a waiver of %j that nothing shows, with the whole plan %s, is stale: %s", (names, wholePlan, stale) => {
  const waiver = { reason: "r", source: "w:1", case: names, where: [{}], accept: { "calls[0].error.code": "aborted" } };
  const { staleWaivers } = judgeRuns(EVERYWHERE, () => ({}), {}, { waivers: [waiver], wholePlan });
  expect(staleWaivers).toEqual(stale ? [waiver] : []);
});
