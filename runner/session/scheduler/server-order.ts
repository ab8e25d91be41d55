// Decides in which order servers get their turn, and how many at a time.
import type { Pace } from "../../recording/records.js";
import { Slots } from "./slots.js";

const DEFAULT_BUSY_SERVERS = 6;
/** Counting those that only wait for a scripted delay or are shutting down. */
const DEFAULT_LIVE_SERVERS = 16;

/** All the calls for one server. */
export interface ServerTurn {
  /** Its server is still running from an earlier turn. */
  kept: boolean;
  tls: boolean;
  /** It listens in a process that serves other turns too. */
  shared: boolean;
  /** Load would hide what its calls look for. */
  needsSpareTime: boolean;
  /** Played one after another. Each calls `allSent` once the server has only to finish what it has been given. */
  batches: ((allSent: () => void) => Promise<void>)[];
}

/** `maxServers` is a strict limit, which also counts the servers that are only waiting. */
export async function takeTurns(turns: ServerTurn[], pace: Pace, maxServers?: number): Promise<void> {
  const live = new Slots(pace === "alone" ? 1 : (maxServers ?? DEFAULT_LIVE_SERVERS));
  const busy = new Slots(maxServers ?? DEFAULT_BUSY_SERVERS);
  const take = async ({ shared, batches }: ServerTurn, allSent: () => void): Promise<void> => {
    const releaseLive = await live.take();
    const releaseBusy = await busy.take();
    // One more listener costs nothing, and the sooner its delayed calls start, the sooner they end.
    if (shared) releaseBusy();
    for (const batch of batches) {
      await batch(() => {
        releaseBusy();
        if (batch === batches.at(-1)) allSent();
      });
    }
    releaseBusy();
    releaseLive();
    allSent();
  };
  // Kept servers go before they are stopped to make room. Those without TLS have work while the keys are being made.
  const ordered = turns.toSorted((a, b) => Number(b.kept) - Number(a.kept) || Number(a.tls) - Number(b.tls));
  const ends: Promise<void>[] = [];
  for (const late of [false, true]) {
    const group = ordered.filter(({ needsSpareTime }) => needsSpareTime === late);
    const sent = group.map((turn) => new Promise<void>((resolve) => ends.push(take(turn, resolve))));
    // Not until they have ended, since a call that hangs would hold up the late ones for nothing.
    await Promise.race([Promise.all(sent), Promise.all(ends)]);
  }
  await Promise.all(ends);
}
