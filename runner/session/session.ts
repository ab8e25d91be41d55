// The one loop behind every command and the library: play, judge, repeat what is in doubt, and judge that again.
import type { Judgement } from "../judge/findings/finding.js";
import type { Judge } from "../judge/judge.js";
import type { Attempt, Pace, PlannedCase, RecordedCase, RunRecord } from "../recording/records.js";
import { repeatsFor } from "./repeats.js";
import type { Sink, Subject } from "./subject.js";

export interface SessionCase {
  planned: PlannedCase;
  subject: Subject;
}

/** Keeps what is played, on disk or in memory. An index is a position among the session's cases. */
export interface SessionRecording {
  readonly faults: string[];
  addAttempt(index: number, attempt: Attempt): void;
  addFault(message: string): void;
  readCase(index: number): RecordedCase;
}

/** Hears of things as they happen. */
export interface Observer extends Partial<Sink> {
  /** `total` attempts are about to be played. */
  begin?(pace: Pace, total: number): void;
  end?(): void;
}

export interface SessionOptions {
  observer?: Observer;
  /** Leaves the subjects running, for a caller that has more cases for them. */
  keepRunning?: boolean;
  /** Once it has aborted, nothing more is begun, and the judgement is of no use. */
  signal?: AbortSignal;
}

export async function runSession(
  cases: SessionCase[],
  recording: SessionRecording,
  newJudge: () => Judge,
  { observer = {}, keepRunning, signal }: SessionOptions = {},
): Promise<Judgement> {
  const planned = new Map<string, { run: RunRecord; index: number; subject: Subject }>();
  for (const [index, { planned: own, subject }] of cases.entries()) {
    for (const run of own.runs) if (!run.skipped) planned.set(run.name, { run, index, subject });
  }
  // The judge names runs by the recording's copies of them, and a subject knows only its own.
  const bySubject = (names: Iterable<string>): [Subject, RunRecord[]][] => {
    const entries = [...names].flatMap((name) => planned.get(name) ?? []);
    return [...Map.groupBy(entries, ({ subject }) => subject)].map(([key, own]) => [key, own.map(({ run }) => run)]);
  };
  const sinkAt = (pace: Pace): Sink => ({
    attempt(run, outcome): void {
      const index = planned.get(run.name)?.index;
      if (index !== undefined) recording.addAttempt(index, { run: run.name, pace, outcome });
      observer.attempt?.(run, outcome);
    },
    fault(message): void {
      recording.addFault(message);
      observer.fault?.(message);
    },
    notice: (message) => observer.notice?.(message),
  });
  const play = async (work: [Subject, RunRecord[]][], pace: Pace): Promise<void> => {
    const turns = work.map(([subject, runs]) => async () => {
      if (!signal?.aborted) await subject.play(runs, pace, sinkAt(pace));
    });
    if (pace === "full") await Promise.all(turns.map((turn) => turn()));
    else for (const turn of turns) await turn();
  };

  const subjects = bySubject(planned.keys());
  const judge = newJudge();
  let repeated = false;
  try {
    observer.begin?.("full", planned.size);
    await Promise.all(subjects.map(([subject, runs]) => subject.start?.(runs, sinkAt("full"))));
    await play(subjects, "full");
    for (let open = [...cases.keys()]; open.length > 0 && !signal?.aborted; ) {
      const repeats = open.flatMap((index) => {
        const judged = judge.judgeCase(recording.readCase(index));
        const wanted = repeatsFor(judged);
        if (wanted.length === 0) judge.keep(judged);
        return wanted.map(({ run, pace }) => ({ name: run.name, pace, index }));
      });
      for (const [pace, own] of Map.groupBy(repeats, ({ pace }) => pace)) {
        observer.begin?.(pace, own.length);
        await play(bySubject(own.map(({ name }) => name)), pace);
        repeated = true;
      }
      open = [...new Set(repeats.map(({ index }) => index))];
    }
  } finally {
    if (!keepRunning) await Promise.all(subjects.map(([subject]) => subject.stop(sinkAt("full"))));
    observer.end?.();
  }
  if (!repeated) return judge.finish(recording.faults);
  // Repeats settle cases out of order, and the findings have to be those that `report` gives.
  const inOrder = newJudge();
  for (const index of cases.keys()) inOrder.add(recording.readCase(index));
  return inOrder.finish(recording.faults);
}
