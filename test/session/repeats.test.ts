import { expect, test } from "vitest";
import { Judge } from "../../runner/judge/judge.js";
import { failing, JOURNAL, scripted } from "../judge/runs.js";

test("load that disturbs most runs of a timing case alike blames none of the others", () => {
  const runs = ["connect-h1", "connect-h2", "grpc-h2"].map((name) => ({ name, at: { transport: name } }));
  const planned = { case: { name: "S/case", suite: "S", subject: "S", timingSensitive: true, ...scripted() }, runs };
  const attempt = ({ run: { name }, pace }) => {
    const journal = { ...JOURNAL, cleanedUp: pace !== "full" || name === "grpc-h2" };
    const call = { method: "s/M", headers: [], messages: [], trailers: [], journal, ...failing("canceled") };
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

/** Plays a case to its end. `seen` is given the transport and how many attempts it has had. */
function settled(seen, record = {}, options = {}) {
  const runs = ["a", "b", "c", "d", "e"].map((name) => ({ name, at: { transport: name } }));
  const planned = {
    case: { name: "S/case", suite: "S", subject: "S", timingSensitive: false, ...scripted(), ...record },
    runs,
  };
  const judge = new Judge(options);
  const attempts = [];
  for (
    let wanted = runs.map((run) => ({ run, pace: "full" }));
    wanted.length > 0;
    wanted = judge.offer(planned, attempts)
  ) {
    for (const { run, pace } of wanted) {
      const { outcome, ...more } = seen(run.name, attempts.filter((each) => each.run === run.name).length);
      const calls = [{ method: "s/M", headers: [], messages: [], trailers: [], ...more }];
      attempts.push({ run: run.name, pace, outcome: outcome ?? { kind: "observed", observation: { calls } } });
    }
  }
  return judge.finish();
}

test("runs that wobble between wrong values are blamed together, and their printed waiver accepts them", () => {
  const seen = (name, attempt) => (name < "d" ? {} : failing(attempt === 0 ? "unknown" : "unavailable"));
  const { findings, totals } = settled(seen);

  expect(findings).toMatchObject([{ unstable: false, where: [{ transport: ["d", "e"] }] }]);
  expect(totals.failed).toBe(2);
  const waivers = findings[0].suggestedWaivers.map((entry) => ({ ...entry, reason: "r", source: "w:1" }));
  expect(settled(seen, {}, { waivers }).green).toBe(true);
});

test("a value that is sometimes right is unstable, and no transport is blamed", () => {
  const { findings } = settled((name, attempt) => (name === "e" && attempt === 0 ? failing("unknown") : {}));

  expect(findings).toMatchObject([{ unstable: true }]);
});

test.each([
  ["another code at a reset", ["break"], failing("unavailable"), failing("internal"), true],
  ["a success in place of a reset", ["break"], {}, failing("internal"), false],
  ["a reply that beats a cancel", ["interruption"], {}, failing("canceled"), true],
  ["a failure that is no deadline", ["interruption"], failing("internal"), {}, false],
  [
    "another reply before a cancel",
    ["interruption"],
    { ...failing("canceled"), messages: [{ data: "x" }] },
    { ...failing("canceled"), messages: [{ data: "y" }] },
    false,
  ],
])("lateness and %s", (_what, races, late, usual, isExcused) => {
  const seen = (name, attempt) => (name === "e" && attempt === 0 ? late : usual);
  const { green, verdicts } = settled(seen, { timingSensitive: true, ...scripted({ races }) });

  expect([green, verdicts.at(-1).excused !== undefined]).toEqual([isExcused, isExcused]);
});

test("a repeat that errors is not passed over", () => {
  const died = { outcome: { kind: "errored", message: "the server died" } };
  const seen = (name, attempt) =>
    attempt === 0 ? (name === "e" ? {} : failing("canceled")) : name === "a" ? died : failing("canceled");

  expect(settled(seen, { timingSensitive: true })).toMatchObject({
    green: false,
    problems: [{ message: "the server died" }],
  });
});
