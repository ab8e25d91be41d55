// For generated configs, suites and flags: the real planner and judge, with every run that is made observed alike.

import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { TRANSPORTS } from "../../runner/contract/transports.js";
import { InputError } from "../../runner/input/input-error.js";
import { Judge } from "../../runner/judge/judge.js";
import { readProject } from "../../runner/plan/config/project-config.js";
import { RunFilter } from "../../runner/plan/runs/filter.js";
import type { PlannedCase } from "../../runner/recording/records.js";
import { planProject } from "../../runner/subjects/selection.js";
import { planScenarios } from "../../runner/subjects/service/scenarios/run-plan.js";
import { RULES } from "../judge/runs.js";
import { scratch, writeFiles } from "../support/cli.js";

const SETTINGS = { seed: 7, numRuns: 40 };
const some = <Value>(values: readonly Value[]) => fc.subarray([...values], { minLength: 1 });
const maybe = <Value>(values: fc.Arbitrary<Value>) => fc.oneof(fc.constant(undefined), values);
const PROGRAMS = ["connect-es", "grpc-js"];

function judge(cases: PlannedCase[]) {
  const judge = new Judge(RULES);
  const observation = { calls: [{ method: "s/M", headers: [], messages: [], trailers: [] }] };
  for (const planned of cases) {
    const made = planned.runs.filter(({ skipped }) => !skipped);
    judge.add({
      planned: planned,
      attempts: made.map(({ name }) => ({ run: name, pace: "full", outcome: { kind: "observed", observation } })),
    });
  }
  const judgement = judge.finish();
  const { verdicts, totals } = judgement;
  const planned = cases.flatMap(({ runs }) => runs.map(({ name }) => name));
  expect(verdicts.map(({ name }) => name)).toEqual([...new Set(planned)]);
  expect(totals.passed + totals.failed + totals.skipped).toBe(planned.length);
  expect(verdicts.filter(({ outcome, reason }) => outcome === "skipped" && !reason)).toEqual([]);
  return judgement;
}

test("every case and program is judged or skipped, and a green run has judged all that was named", async () => {
  const folder = scratch();
  const testCase = fc.record({
    level: fc.constant("parity"),
    streamType: fc.constantFrom("unary", "full_duplex_bidi_stream"),
    protocols: maybe(some(["connect", "grpc", "grpc-web"])),
    httpVersions: maybe(some([1, 2, 3])),
    compressions: maybe(some(["gzip", "br"])),
  });
  const suite = fc.record({
    mode: maybe(fc.constantFrom("client", "server")),
    relevantCodecs: maybe(some(["proto", "json"])),
    relevantProtocols: fc.option(some(["connect", "grpc"]), { nil: undefined, freq: 2 }),
    testCases: fc.array(testCase, { minLength: 1, maxLength: 3 }),
  });
  const config = fc.record({
    clients: some(PROGRAMS),
    servers: fc.subarray(PROGRAMS),
    transports: maybe(some(TRANSPORTS)),
    codecs: maybe(some(["proto", "json"])),
  });
  const flags = fc.record({
    client: fc.oneof(fc.constant([]), some(PROGRAMS)),
    transport: fc.oneof(fc.constant([]), some(TRANSPORTS)),
    named: fc.boolean(),
    skip: fc.constantFrom([], [], ["S0/c0"]),
  });
  const seen = new Set<string>();
  const property = fc.asyncProperty(
    fc.tuple(suite, suite),
    config,
    flags,
    async (suites, config, { named, skip, ...flags }) => {
      const paths = suites.map((_, index) => join(folder, `${index}.yaml`));
      for (const [index, { testCases, ...keys }] of suites.entries()) {
        const cases = testCases.map((each, position) => ({ name: `c${position}`, ...each }));
        writeFiles(folder, { [`${index}.yaml`]: JSON.stringify({ name: `S${index}`, ...keys, testCases: cases }) });
      }
      writeFiles(folder, { "config.yaml": JSON.stringify({ ...config, builtInSuites: false, suites: paths }) });
      const selection = { ...flags, server: [], testFile: named ? paths : [] };
      const planned = await planProject(
        readProject(join(folder, "config.yaml")),
        selection,
        new RunFilter([], skip),
      ).catch((error) => {
        if (!(error instanceof InputError && error.message.includes("would never run"))) throw error;
      });
      if (!planned) return void seen.add("refused");
      const { verdicts, green } = judge(planned.plan.cases);
      seen.add(green ? "green" : "red");

      const written = suites.flatMap(({ testCases }, index) =>
        testCases.map((_, position) => `S${index}/c${position}`),
      );
      expect([...new Set(verdicts.map((verdict) => verdict.case))]).toEqual(
        written.filter((name) => !skip.includes(name)),
      );
      const clients = flags.client.length > 0 ? flags.client : config.clients;
      expect(verdicts.map(({ at }) => at.client)).toEqual(expect.arrayContaining(clients));
      if (!green || skip.length > 0) return;
      const made = planned.plan.cases.flatMap(({ runs }) => runs.filter(({ skipped }) => !skipped));
      expect(made.map(({ at }) => at.client)).toEqual(expect.arrayContaining(flags.client));
      if (named || flags.client.length + flags.transport.length === 0) {
        expect(new Set(made.map(({ name }) => name.slice(0, 2)))).toEqual(new Set(["S0", "S1"]));
      }
    },
  );
  await fc.assert(property, SETTINGS);
  expect(seen).toEqual(new Set(["refused", "green", "red"]));
});

test("every scenario is judged or skipped, and none passes with nothing to judge it by", async () => {
  const scenario = fc.record({
    only: maybe(fc.record({ transports: some(TRANSPORTS), reason: fc.constant("r") })),
    expectsNothing: fc.boolean(),
  });
  const choice = maybe(fc.record({ names: some(TRANSPORTS), byFlag: fc.boolean() }));
  const property = fc.property(
    some(TRANSPORTS),
    fc.array(scenario, { maxLength: 4 }),
    choice,
    (own, drafts, transports) => {
      const service = {
        name: "s",
        transports: own,
        withoutBidi: [],
        normalisers: [],
        comparedHeaders: [],
        neverRepeat: false,
        timingSensitive: false,
      };
      const scenarios = drafts.map((draft, index) => ({ ...draft, suite: "S", name: `${index}`, steps: [] }));
      const byCase = Map.groupBy(
        judge(planScenarios(service, scenarios, { transports }).cases).verdicts,
        (each) => each.case,
      );
      expect([...byCase.keys()]).toEqual(scenarios.map(({ name }) => `s/S/${name}`));
      for (const { name } of scenarios.filter(({ expectsNothing }) => expectsNothing)) {
        expect(byCase.get(`s/S/${name}`)?.filter(({ outcome }) => outcome === "passed")).not.toHaveLength(1);
      }
    },
  );
  await fc.assert(property, { ...SETTINGS, numRuns: 300 });
});
