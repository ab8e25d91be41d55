// Time counted in turns of the event loop's timers. A process that is kept from running gets no turns, so load makes
// such a wait longer and never cuts it short. Browsers run this too.

const TICK_MS = 25;
/** Bounded, since load stretches each of them, and the runner takes a call that is far too long for a hang. */
const CLOSING_TICKS = 10;

/** Waits out a ReadStall. Its end is spent running, so that a library which reads on has the time to show it. */
export async function waitOutStall(ms: number, sleep: (ms: number) => Promise<void>): Promise<void> {
  const ticks = Math.min(CLOSING_TICKS, Math.floor(ms / TICK_MS));
  await sleep(ms - ticks * TICK_MS);
  for (let tick = 0; tick < ticks; tick++) await sleep(TICK_MS);
}

/** Finds the longest time for which a handler gave no reply though its process was running. See rpcparity.v1.Rest. */
export class RestMeter {
  private readonly timer = setInterval(() => this.tick(), TICK_MS);
  private present = { responsesSent: 0, durationMs: 0 };
  private longest = this.present;

  constructor(private readonly journal: { readonly responsesSent: number }) {}

  stop(): { responsesSent: number; durationMs: number } {
    clearInterval(this.timer);
    return this.longest;
  }

  private tick(): void {
    const { responsesSent } = this.journal;
    if (responsesSent === this.present.responsesSent) this.present.durationMs += TICK_MS;
    else this.present = { responsesSent, durationMs: 0 };
    if (this.present.durationMs >= this.longest.durationMs) this.longest = this.present;
  }
}
