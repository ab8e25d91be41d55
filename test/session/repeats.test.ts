import { expect, test } from "vitest";
import { Judge } from "../../runner/judge/judge.js";
import { MemoryRecording } from "../../runner/recording/storage/memory-recording.js";
import { runSession } from "../../runner/session/session.js";
import { failing, JOURNAL, RULES, scripted } from "../judge/runs.js";

/** Plays a case to its end. `seen` is given the transport, how many attempts it has had, and the pace. */
function settled(seen, record = {}, rules = {}) {
  const runs = ["a", "b", "c", "d", "e"].map((name) => ({ name, at: { transport: name } }));
  const planned = {
    case: { name: "S/case", suite: "S", subject: "S", timingSensitive: false, ...scripted(), ...record },
    runs,
  };
  const played = [];
  const play = async (wanted, pace, sink) => {
    for (const run of wanted) {
      const { outcome, ...more } = seen(run.name, played.filter((each) => each === run).length, pace);
      const calls = [{ method: "s/M", headers: [], messages: [], trailers: [], ...more }];
      played.push(run);
      sink.attempt(run, outcome ?? { kind: "observed", observation: { calls } });
    }
  };
  const cases = [{ planned, subject: { play, stop: async () => {} } }];
  return runSession(cases, new MemoryRecording([planned]), () => new Judge({ ...RULES, ...rules }));
}

test("load that disturbs most runs of a timing case alike blames none of the others", async () => {
  const paces = new Set();
  const seen = (name, _attempt, pace) => {
    paces.add(pace);
    return { journal: { ...JOURNAL, cleanedUp: pace !== "full" || name === "e" }, ...failing("canceled") };
  };
  expect(await settled(seen, { timingSensitive: true })).toMatchObject({ green: true, findings: [] });
  expect([...paces]).toEqual(["full", "quiet"]);
});

test("runs that wobble between wrong values are blamed together, and their printed waiver accepts them", async () => {
  const seen = (name, attempt) => (name < "d" ? {} : failing(attempt === 0 ? "unknown" : "unavailable"));
  const { findings, totals } = await settled(seen);

  expect(findings).toMatchObject([{ unstable: false, where: [{ transport: ["d", "e"] }] }]);
  expect(totals.failed).toBe(2);
  const waivers = findings[0].suggestedWaivers.map((entry) => ({ ...entry, reason: "r", source: "w:1" }));
  expect((await settled(seen, {}, { waivers })).green).toBe(true);
});

test("a value that is sometimes right is unstable, and no transport is blamed", async () => {
  const { findings } = await settled((name, attempt) => (name === "e" && attempt === 0 ? failing("unknown") : {}));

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
])("lateness and %s", async (_what, races, late, usual, isExcused) => {
  const seen = (name, attempt) => (name === "e" && attempt === 0 ? late : usual);
  const { green, verdicts } = await settled(seen, { timingSensitive: true, ...scripted({ races }) });

  expect([green, verdicts.at(-1).excused !== undefined]).toEqual([isExcused, isExcused]);
});

test("a repeat that errors is not passed over", async () => {
  const died = { outcome: { kind: "errored", message: "the server died" } };
  const seen = (name, attempt) =>
    attempt === 0 ? (name === "e" ? {} : failing("canceled")) : name === "a" ? died : failing("canceled");

  expect(await settled(seen, { timingSensitive: true })).toMatchObject({
    green: false,
    problems: [{ message: "the server died" }],
  });
});
