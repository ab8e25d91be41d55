import { randomUUID } from "node:crypto";
import { create } from "@bufbuild/protobuf";
import { timestampNow } from "@bufbuild/protobuf/wkt";
import { Code, ConnectError, type ConnectRouter } from "@connectrpc/connect";
import {
  Connector,
  ConnectorService,
  DecisionSchema,
  type Effect,
  EffectSchema,
  EffectState,
  GetJournalResponseSchema,
  OutboxService,
  RunSchema,
} from "./gen/outbox/v1/outbox_pb.js";

/** A connector confirms a delivery later, and by another way than its receipt. */
const CONFIRMATION_MS = 40;

export function routes(router: ConnectRouter): void {
  let journal = create(GetJournalResponseSchema);
  const refusedOnce = new WeakSet<Effect>();
  const effectOf = (id: string): Effect => {
    const effect = journal.effects.find((each) => each.id === id);
    if (!effect) throw new ConnectError(`no effect ${id}`, Code.NotFound);
    return effect;
  };

  router.service(OutboxService, {
    decide: ({ goal, choice, effects: intents }) => {
      const run = create(RunSchema, { id: randomUUID(), goal });
      const decision = create(DecisionSchema, { id: randomUUID(), runId: run.id, choice });
      const effects = intents.map(({ connector, text }) =>
        create(EffectSchema, {
          id: randomUUID(),
          decisionId: decision.id,
          connector,
          text,
          state: EffectState.PENDING,
        }),
      );
      journal.runs.push(run);
      journal.decisions.push(decision);
      journal.effects.push(...effects);
      return { effectIds: effects.map(({ id }) => id) };
    },
    claim: () => {
      const pending = journal.effects.filter(({ state }) => state === EffectState.PENDING);
      for (const effect of pending) effect.state = EffectState.CLAIMED;
      return { effectIds: pending.map(({ id }) => id) };
    },
    recordAttempt: ({ effectId, attempt }) => {
      if (!attempt) throw new ConnectError("the attempt is missing", Code.InvalidArgument);
      const effect = effectOf(effectId);
      effect.attempts.push({ ...attempt, recordTime: timestampNow() });
      if (effect.state === EffectState.CLAIMED) settle(effect, attempt.receipt !== "");
      return {};
    },
    getEffect: ({ id }) => ({ effect: effectOf(id) }),
    getJournal: () => journal,
    reset: () => {
      journal = create(GetJournalResponseSchema);
      return {};
    },
  });

  router.service(ConnectorService, {
    deliver: ({ effectId }) => {
      const effect = effectOf(effectId);
      if (effect.connector === Connector.PAGER && !refusedOnce.has(effect)) {
        refusedOnce.add(effect);
        throw new ConnectError("the pager is not answering", Code.Unavailable);
      }
      effect.deliveries++;
      return { receipt: `receipt-${effect.deliveries}-of-${effect.id}` };
    },
  });
}

function settle(effect: Effect, delivered: boolean): void {
  effect.state = delivered ? EffectState.SENT : EffectState.PENDING;
  if (delivered) setTimeout(() => Object.assign(effect, { state: EffectState.CONFIRMED }), CONFIRMATION_MS);
}
