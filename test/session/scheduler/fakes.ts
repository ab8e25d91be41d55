// A clock that moves only when it is told to, and client processes that live on it.
import { Dispatcher } from "../../../runner/session/scheduler/dispatcher.js";

export class FakeClock {
  spareTime = true;
  #now = 0;
  /** Soonest first. */
  #timers = [];

  now() {
    return this.#now;
  }

  after(ms, action) {
    const at = this.#now + ms;
    this.#timers.splice(this.#timers.findLastIndex((timer) => timer.at <= at) + 1, 0, { at, action });
  }

  every(ms, action) {
    let stopped = false;
    const tick = () => {
      if (stopped) return;
      action();
      this.after(ms, tick);
    };
    this.after(ms, tick);
    return () => {
      stopped = true;
    };
  }

  afterInput(action) {
    this.after(0, action);
  }

  hasSpareTime() {
    return this.spareTime;
  }

  advance(ms) {
    const end = this.#now + ms;
    while (this.#timers[0]?.at <= end) {
      const { at, action } = this.#timers.shift();
      this.#now = at;
      action();
    }
    this.#now = end;
  }
}

/** A call takes `takesMs`, which is infinite for one that hangs. A serial client makes one at a time. */
class FakeClient {
  sent = [];
  ending = undefined;
  #withdrawn = new Set();
  #freeAt = 0;

  constructor(clock, listener, serial) {
    Object.assign(this, { clock, listener, serial });
  }

  send(name, { takesMs }) {
    this.sent.push(name);
    const now = this.clock.now();
    this.#freeAt = (this.serial ? Math.max(this.#freeAt, now) : now) + takesMs;
    this.clock.after(this.#freeAt - now, () => {
      if (!this.ending && !this.#withdrawn.has(name)) this.listener.answered(name, {});
    });
  }

  withdraw(name) {
    this.#withdrawn.add(name);
  }

  giveUp(silentMs) {
    this.crash(`silent for ${Math.round(silentMs / 1000)} s`);
  }

  crash(message) {
    if (this.ending) return;
    this.ending = "crashed";
    this.listener.failed(message);
  }

  async kill() {
    this.ending ??= "killed";
  }

  async finish() {
    this.ending ??= "finished";
  }
}

/** `serial` is how the client behaves, and `concurrent` is what its manifest says. */
export function scheduled({ serial = false, concurrent = false, ...options } = {}) {
  const [clock, clients, ends] = [new FakeClock(), [], []];
  const start = (listener) => clients[clients.push(new FakeClient(clock, listener, serial)) - 1];
  const dispatcher = new Dispatcher(start, clock, { concurrent, ...options });
  let attempts = 0;
  const jobOf = ({ name = "call", scriptedMs = 0, takesMs = scriptedMs + 1, followsHang = false }) => ({
    scriptedMs,
    followsHang: () => followsHang,
    nextAttempt: () => ({ name: `${name}#${++attempts}`, frame: { takesMs } }),
    end: (end) => ends.push({ name, at: clock.now(), ...end }),
  });
  return { clock, clients, ends, dispatcher, submit: (calls) => dispatcher.submit(calls.map(jobOf)) };
}
