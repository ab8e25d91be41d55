// Reports made by the real judge from made-up observations.

import { TRANSPORTS } from "../../runner/contract/transports.js";
import { Judge } from "../../runner/judge/judge.js";
import { FORMAT, FORMAT_VERSION, type Header } from "../../runner/recording/header.js";
import type { Attempt, Coordinates, RunRecord } from "../../runner/recording/records.js";
import type { Waiver } from "../../runner/recording/waiver.js";
import type { Report } from "../../runner/report/common/report.js";
import { RULES } from "../judge/runs.js";

export interface Made {
  caseCount?: number;
  places: Coordinates[];
  /** The headers that a run sees, or why it is skipped. */
  seen(at: Coordinates, caseIndex: number): Record<string, string> | Pick<RunRecord, "skipped" | "unsupported">;
  waivers?: Waiver[];
}

export function madeReport({ caseCount = 1, places, seen, waivers = [] }: Made): Report {
  const rules = { ...RULES, waivers, wholePlan: true };
  const judge = new Judge(rules);
  for (let index = 0; index < caseCount; index++) {
    const suite = `Suite ${index % 20}`;
    const name = `${suite}/case-${index}`;
    const [runs, attempts]: [RunRecord[], Attempt[]] = [[], []];
    for (const at of places) {
      const [run, result] = [[name, ...Object.values(at)].join("/"), seen(at, index)];
      runs.push({ name: run, at, ...(result.skipped && result) });
      const headers = Object.entries(result).map(([key, value]): [string, string[]] => [key, [value]]);
      const observation = { calls: [{ method: "s/M", headers, messages: [], trailers: [] }] };
      if (!result.skipped) attempts.push({ run, pace: "full", outcome: { kind: "observed", observation } });
    }
    judge.add({ planned: { case: { name, suite, subject: suite, timingSensitive: false }, runs }, attempts });
  }
  const programs = (["client", "server"] as const).flatMap((role) =>
    [...new Set(places.flatMap((at) => (at.client && at[role]) || []))].map((name) => ({
      role,
      name,
      version: "1.2",
      partner: name === "reference",
    })),
  );
  const header: Header = {
    format: FORMAT,
    version: FORMAT_VERSION,
    toolVersion: "0.0.0",
    node: "20.0.0",
    platform: "linux",
    startedAt: "2020-01-02T03:04:05.678Z",
    caseCount,
    descriptors: "",
    invocation: { before: ["run"], after: [] },
    waiverFile: "waivers.yaml",
    programs,
    rules,
  };
  return { header, judgement: judge.finish(), durationMs: 2000 };
}

/** 50 runs of each case. Every fifth case fails in a way of its own. */
export function largeReport(runCount: number) {
  const places = TRANSPORTS.slice(1).flatMap((transport) =>
    Array.from({ length: 10 }, (_, index) => ({ client: `sdk-${index}`, server: "reference", transport })),
  );
  const seen: Made["seen"] = ({ client }, index) =>
    index % 5 === 0 && client === `sdk-${index % 7}` ? { "x-odd": `value ${index}` } : {};
  return madeReport({ caseCount: runCount / places.length, places, seen });
}
