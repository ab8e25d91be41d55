import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { scheduled } from "./fakes.js";

const NEVER = Number.POSITIVE_INFINITY;
const many = (length, call = {}) => Array.from({ length }, () => call);
const kinds = (ends) => Object.fromEntries([...Map.groupBy(ends, ({ kind }) => kind)].map(([k, v]) => [k, v.length]));
const hangs = (ends) => ends.filter(({ kind }) => kind === "hung").map(({ name, at }) => [name, Math.floor(at / 1000)]);

describe("order and load", () => {
  test("the longest waits go first, with a quick call after every three", () => {
    const { clients, submit } = scheduled({ concurrent: true });
    const delayed = [100, 500, 200, 400, 300].map((scriptedMs) => ({ name: scriptedMs, scriptedMs }));
    submit([{ name: "a" }, { name: "b" }, { name: "c" }, ...delayed]);
    expect(clients[0].sent.map((name) => name.split("#")[0]).join(" ")).toBe("a 500 400 300 b 200 100 c");
  });

  test("a client gets 6 calls at once, and 32 when it has answered one out of turn", () => {
    const { clock, clients, submit } = scheduled();
    submit([{ takesMs: 900 }, { takesMs: 5 }, ...many(100, { takesMs: 900 })]);
    expect(clients[0].sent).toHaveLength(6);
    clock.advance(5);
    expect(clients[0].sent).toHaveLength(1 + 32);
  });

  test("calls that only wait do not count as load, so their waits overlap", () => {
    const { clock, ends, submit } = scheduled({ concurrent: true });
    submit(many(320, { scriptedMs: 2000 }));
    clock.advance(2600);
    expect(kinds(ends)).toEqual({ answered: 320 });
  });

  test("a limit counts them too", () => {
    const { clock, clients, dispatcher, submit } = scheduled({ concurrent: true });
    dispatcher.limit = 2;
    submit(many(10, { scriptedMs: 2000 }));
    clock.advance(1900);
    expect(clients[0].sent).toHaveLength(2);
  });
});

describe("copies of a client", () => {
  const copiesAfter = (options, call, spareTime = true) => {
    const { clock, clients, submit } = scheduled({ serial: true, ...options });
    clock.spareTime = spareTime;
    submit(many(300, call));
    clock.advance(5000);
    return clients.length;
  };

  test.each([
    ["a serial client that waits is copied, up to 12", {}, { scriptedMs: 200 }, true, 12],
    ["up to the user's limit", { clientProcesses: 4 }, { scriptedMs: 200 }, true, 4],
    ["not on a busy machine", {}, { scriptedMs: 200 }, false, 1],
    ["not when it is at work", {}, { takesMs: 200 }, true, 1],
    ["not when it says that it is concurrent", { concurrent: true }, { scriptedMs: 200 }, true, 1],
  ])("%s", (_what, options, call, spareTime, copies) => {
    expect(copiesAfter(options, call, spareTime)).toBe(copies);
  });

  test("when a copy fails, the first process makes its calls and nothing is charged", async () => {
    const { clock, clients, dispatcher, ends, submit } = scheduled({ serial: true });
    submit(many(60, { scriptedMs: 200 }));
    clock.advance(400);
    clients[1].crash("address in use");
    clock.advance(20_000);
    expect(kinds(ends)).toEqual({ answered: 60 });
    expect(await dispatcher.close()).toEqual([]);
    expect(clients.map(({ ending }) => ending)).toEqual(["finished", "crashed", "killed"]);
  });

  test("when the first fails, every open call errs, and says whether it was sent", async () => {
    const { clients, dispatcher, ends, submit } = scheduled();
    submit(many(10));
    clients[0].crash("exited with code 3");
    submit(many(1));
    expect(ends.map(({ kind, unsent }) => [kind, unsent])).toEqual([
      ...many(6, ["errored", false]),
      ...many(5, ["errored", true]),
    ]);
    expect(await dispatcher.close()).toEqual(["exited with code 3"]);
  });
});

describe("hangs", () => {
  test("a call that waits its turn for a minute has not hung", () => {
    const { clock, ends, submit } = scheduled({ serial: true });
    submit(many(12, { takesMs: 9000 }));
    clock.advance(120_000);
    expect(kinds(ends)).toEqual({ answered: 12 });
  });

  test("only the call that blocks a serial client hangs, and a new process makes those behind it", () => {
    const { clock, clients, ends, submit } = scheduled({ serial: true });
    submit([{}, { name: "stuck", takesMs: NEVER }, ...many(10)]);
    clock.advance(60_000);
    expect([hangs(ends), kinds(ends)]).toEqual([[["stuck", 10]], { answered: 11, hung: 1 }]);
    expect(clients.map(({ ending }) => ending)).toEqual(["killed", undefined]);
  });

  test.each([
    ["after 10 s", {}, 10],
    ["after 10 s more than its script takes", { scriptedMs: 4000 }, 14],
    ["after 3 s, once its pair has hung", { followsHang: true }, 3],
  ])("a call hangs %s, and a concurrent client is kept", (_when, call, seconds) => {
    const { clock, clients, ends, submit } = scheduled({ concurrent: true });
    submit([{}, { name: "stuck", takesMs: NEVER, ...call }]);
    clock.advance(60_000);
    expect([hangs(ends), clients.length]).toEqual([[["stuck", seconds]], 1]);
  });

  test("a call that was open while others came and went needs only a second of silence", () => {
    const { clock, ends, submit } = scheduled({ concurrent: true });
    submit([{ name: "stuck", takesMs: NEVER }, { takesMs: 5000 }, { takesMs: 9500 }]);
    clock.advance(60_000);
    expect(hangs(ends)).toEqual([["stuck", 10]]);
  });

  test("a client that never answers is given up as a whole after 20 s", () => {
    const { clock, ends, submit } = scheduled();
    submit(many(3, { takesMs: NEVER }));
    clock.advance(60_000);
    expect(ends).toMatchObject(many(3, { kind: "errored", message: "silent for 20 s" }));
  });

  test("the time lost to hangs is added up", () => {
    const { clock, dispatcher, submit } = scheduled({ concurrent: true });
    const afterHang = () => {
      submit([{}, { takesMs: NEVER }]);
      clock.advance(11_000);
      return dispatcher.hasStalledTooLong;
    };
    expect([afterHang(), afterHang(), afterHang()]).toEqual([false, false, true]);
  });

  test("without time limits, nothing hangs", () => {
    const { clock, ends, submit } = scheduled({ noTimeLimits: true });
    submit([{ takesMs: 600_000 }]);
    clock.advance(600_000);
    expect(kinds(ends)).toEqual({ answered: 1 });
  });
});

test("whatever the client and the calls, each call ends once, and hangs just if it never would have ended", () => {
  const call = fc.record({ scriptedMs: fc.constantFrom(0, 0, 60, 1500), workMs: fc.integer({ min: 1, max: 400 }) });
  const client = fc.constantFrom({ serial: true }, {}, { concurrent: true });
  const stuck = fc.uniqueArray(fc.nat(59), { maxLength: 3 });
  fc.assert(
    fc.property(client, fc.array(call, { minLength: 60, maxLength: 60 }), stuck, (options, calls, hanging) => {
      const { clock, ends, submit } = scheduled(options);
      submit([{ name: "warm-up" }]);
      clock.advance(1);
      const takesMs = ({ scriptedMs, workMs }, name) => (hanging.includes(name) ? NEVER : scriptedMs + workMs);
      submit(calls.map((each, name) => ({ ...each, name, takesMs: takesMs(each, name) })));
      clock.advance(200_000);
      const seen = ends.slice(1).sort((a, b) => a.name - b.name);
      expect(seen.map(({ kind }) => kind)).toEqual(
        calls.map((_, name) => (hanging.includes(name) ? "hung" : "answered")),
      );
    }),
    { seed: 7, numRuns: 100 },
  );
});
