// What a subject can rely on.
import { expect, test } from "vitest";
import { Judge } from "../../runner/judge/judge.js";
import { MemoryRecording } from "../../runner/recording/storage/memory-recording.js";
import { runSession } from "../../runner/session/session.js";
import { failing, RULES } from "../judge/runs.js";

/** One case on the transports a, b and c, and d as skipped. `odd` is the one that fails. */
function subjectOf(name, events, odd = undefined) {
  const runs = [..."abcd"].map((transport) => ({ name: name + transport, at: { transport } }));
  runs[3].skipped = "it has no d";
  const note = (what, some = []) => events.push([name, what, ...some.map(({ at }) => at.transport)].join(" "));
  return {
    cases: [{ case: { name, suite: name, subject: name, timingSensitive: false }, runs }],
    start: async (some) => void note("start", some),
    async play(some, pace, sink) {
      note(pace, some);
      for (const run of some) {
        const seen = run.at.transport === odd ? failing("unknown") : {};
        const calls = [{ method: "s/M", headers: [], messages: [], trailers: [], ...seen }];
        sink.attempt(run, { kind: "observed", observation: { calls } });
      }
    },
    stop: async () => void note("stop"),
  };
}

function run(subjects, options) {
  const cases = subjects.map((subject) => ({ planned: subject.cases[0], subject }));
  return runSession(cases, new MemoryRecording(cases.map(({ planned }) => planned)), () => new Judge(RULES), options);
}

test("all start before any plays, only what is in doubt is repeated, and verdicts keep the plan's order", async () => {
  const events = [];
  const { verdicts, totals } = await run([subjectOf("X", events, "c"), subjectOf("Y", events)]);
  expect(events.join(", ")).toBe(
    "X start a b c, Y start a b c, X full a b c, Y full a b c, X quiet c a, X stop, Y stop",
  );
  expect(verdicts.map(({ name }) => name).join()).toBe("Xa,Xb,Xc,Xd,Ya,Yb,Yc,Yd");
  expect(totals).toMatchObject({ passed: 5, failed: 1, skipped: 2 });
});

test("a subject that throws does not leave the others running", async () => {
  const events = [];
  const broken = { ...subjectOf("X", events), play: () => Promise.reject(new Error("broken")) };
  await expect(run([broken, subjectOf("Y", events)])).rejects.toThrow("broken");
  expect(events.slice(-2)).toEqual(["X stop", "Y stop"]);
});

test.each([
  ["leaves its runs unplayed", { play: async () => {} }, "the run ended before this was attempted"],
  ["has a fault as it stops", { stop: async (sink) => sink.fault("exited with code 3") }, "exited with code 3"],
])("a subject that %s is not green", async (_what, change, message) => {
  expect(await run([{ ...subjectOf("X", []), ...change }])).toMatchObject({ green: false, problems: [{ message }] });
});

test("after an abort nothing is repeated, and `keepRunning` leaves the stop to the caller", async () => {
  const [events, abort] = [[], new AbortController()];
  const observer = { attempt: () => abort.abort() };
  await run([subjectOf("X", events, "c")], { observer, signal: abort.signal, keepRunning: true });
  expect(events).toEqual(["X start a b c", "X full a b c"]);
});
