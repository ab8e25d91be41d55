// Hand-made recordings for the judge.

import { TRANSPORTS } from "../../runner/contract/transports.js";
import { Judge } from "../../runner/judge/judge.js";
import type { Rules } from "../../runner/recording/header.js";
import type { Call, HandlerJournal } from "../../runner/recording/observation.js";
import type { CaseRecord, Coordinates, ScriptedCall } from "../../runner/recording/records.js";
import { buildRules } from "../../runner/session/rules.js";

export const RULES = await buildRules({});

export const EVERYWHERE: Coordinates[] = TRANSPORTS.flatMap((transport) =>
  ["proto", "json"].map((codec) => ({ transport, codec })),
);

export const JOURNAL: HandlerJournal = {
  ran: true,
  headers: [],
  requests: [],
  cancelled: false,
  cleanedUp: true,
  responsesSent: 0,
};

export function scripted(more: Partial<ScriptedCall> = {}): Partial<CaseRecord> {
  return {
    call: { streamType: "unary", abruptCancel: false, raw: false, sizeLimited: false, requestHeaderNames: [], ...more },
  };
}

export function failing(code: string, message = ""): Partial<Call> {
  return { error: { code, message, details: [] } };
}

/** Judges one case, in which each run saw the call that `seen` gives for it. */
export function judgeRuns(
  places: Coordinates[],
  seen: (at: Coordinates, index: number) => Partial<Call>,
  record: Partial<CaseRecord> = {},
  rules: Partial<Rules> = {},
) {
  const judge = new Judge({ ...RULES, ...rules });
  const runs = places.map((at) => ({ name: Object.values(at).join("/"), at, standIn: at.client === "second" }));
  judge.add({
    planned: { case: { name: "S/case", suite: "S", subject: "S", timingSensitive: false, ...record }, runs },
    attempts: runs.map(({ name, at }, index) => {
      const call = { method: "s/M", headers: [], messages: [], trailers: [], ...seen(at, index) };
      return { run: name, pace: "full", outcome: { kind: "observed", observation: { calls: [call] } } };
    }),
  });
  return judge.finish();
}
