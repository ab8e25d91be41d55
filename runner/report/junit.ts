// `--junit`: a test suite per suite, and a test case per run.
import junit, { type Builder } from "junit-report-builder";
import type { Verdict } from "../judge/finding.js";
import { groupBy } from "../judge/group-by.js";
import type { Report } from "./report.js";
import { indented, inert } from "./text.js";

export function* junitReport({ judgement }: Report): Generator<string> {
  // Its types describe a default export, and at run time the module itself is the builder.
  const report = (junit as unknown as Builder).newBuilder();
  const inertLines = (text: string): string => indented(text, "").join("\n");
  for (const [suiteName, verdicts] of groupBy(judgement.verdicts, (verdict) => verdict.case.split("/")[0] ?? "")) {
    const suite = report.testSuite().name(inert(suiteName));
    for (const verdict of verdicts) {
      const test = suite.testCase().className(inert(verdict.case)).name(inert(verdict.name));
      const reason = inertLines(reasonOf(verdict));
      const [summary] = reason.split("\n");
      if (verdict.outcome === "errored" || verdict.missed) test.error(summary).stacktrace(reason);
      else if (verdict.outcome === "failed" || verdict.outcome === "passed-unexpectedly")
        test.failure(summary).stacktrace(reason);
      else if (verdict.outcome !== "passed") test.skipped().standardOutput(reason);
    }
  }
  // These fail the run and belong to no case, and a CI system that reads only this file has to see them.
  const loose = [
    ...judgement.problems.filter(({ runCount }) => runCount === 0).map(({ message }) => message),
    ...judgement.staleWaivers.map(({ source }) => `the waiver at ${source} matches nothing that happened`),
  ];
  const suite = loose.length > 0 ? report.testSuite().name("The run itself") : undefined;
  for (const message of loose.map(inertLines)) {
    const [summary = ""] = message.split("\n");
    suite?.testCase().className("The run itself").name(summary).error(summary).stacktrace(message);
  }
  yield report.build();
}

function reasonOf({ outcome, reason = "" }: Verdict): string {
  if (outcome === "passed-unexpectedly") return "it was expected to fail but did not";
  return outcome === "failed-as-expected" ? `failed as expected: ${reason}` : reason;
}
