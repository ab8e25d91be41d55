import { expect, test } from "vitest";
import { Judge } from "../../runner/judge/judge.js";
import { JOURNAL, scripted } from "./runs.js";

test("load that disturbs most runs of a timing case alike blames none of the others", () => {
  const runs = ["connect-h1", "connect-h2", "grpc-h2"].map((name) => ({ name, at: { transport: name } }));
  const planned = { case: { name: "S/case", suite: "S", subject: "S", timingSensitive: true, ...scripted() }, runs };
  const attempt = ({ run: { name }, pace }) => {
    const journal = { ...JOURNAL, cleanedUp: pace !== "full" || name === "grpc-h2" };
    const call = { method: "s/M", headers: [], messages: [], trailers: [], journal };
    return { run: name, pace, outcome: { kind: "observed", observation: { calls: [call] } } };
  };
  const judge = new Judge({});
  const attempts = [];
  for (let wanted = runs.map((run) => ({ run, pace: "full" })); wanted.length > 0; ) {
    attempts.push(...wanted.map(attempt));
    wanted = judge.offer(planned, attempts);
  }

  expect(attempts.length).toBeGreaterThan(runs.length);
  expect(judge.finish()).toMatchObject({ green: true, findings: [] });
});
