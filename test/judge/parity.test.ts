import { describe, expect, test } from "vitest";
import { EVERYWHERE, failing, JOURNAL, judgeRuns, scripted } from "./runs.js";

const TWO = [{ transport: "connect-h2" }, { transport: "grpc-h2" }];
const reply = (data: string) => ({ data });
const pathsBetween = (a, b, record = scripted()) =>
  judgeRuns(TWO, (_, index) => [a, b][index], record).findings.flatMap(({ differences }) =>
    differences.map(({ path }) => path),
  );

describe("each normaliser removes its own difference and no neighbouring one", () => {
  const cancelled = (more) => ({ ...failing("canceled"), ...more });
  test.each([
    [
      "protocol-headers",
      { headers: [] },
      { headers: [["x-grpc-web", ["1"]]] },
      { headers: [["grpc-mine", ["1"]]] },
      "headers.grpc-mine",
    ],
    [
      "field-joining",
      { headers: [["a", ["1", "2"]]] },
      { headers: [["A", ["1, 2"]]] },
      { headers: [["a", ["2", "1"]]] },
      "headers.a",
    ],
    [
      "binary-padding",
      { trailers: [["a-bin", ["AQ"]]] },
      { trailers: [["a-bin", ["AQ=="]]] },
      { trailers: [["a-bin", ["Ag"]]] },
      "trailers.a-bin",
    ],
    [
      "trace-context",
      { headers: [["traceparent", ["1"]]] },
      { headers: [["traceparent", ["2"]]] },
      {},
      "headers.traceparent",
    ],
    ["library-wording", failing("internal", "a"), failing("internal", "b"), failing("unknown", "a"), "error.code"],
    [
      "trailers-only",
      { messages: [], trailers: [["a", ["1"]]] },
      { messages: [], headers: [["a", ["1"]]], trailers: [["a", ["1"]]] },
      { messages: [], headers: [["a", ["2"]]], trailers: [["a", ["1"]]] },
      "headers.a",
    ],
    [
      "one-error-bag",
      { ...failing("aborted"), headers: [["a", ["1"]]] },
      { ...failing("aborted"), trailers: [["a", ["1"]]] },
      failing("aborted"),
      "error.metadata.a",
    ],
    [
      "remaining-time",
      { journal: { ...JOURNAL, timeoutMs: 9 } },
      { journal: { ...JOURNAL, timeoutMs: 8 } },
      { journal: JOURNAL },
      "journal.timeout",
    ],
    [
      "racing-counts",
      cancelled({ messages: [reply("a")] }),
      cancelled({ messages: [reply("a"), reply("b")] }),
      cancelled({ messages: [reply("x")] }),
      "messages[0].data",
    ],
    [
      "racing-handler",
      cancelled({ journal: JOURNAL }),
      cancelled({ journal: { ran: false } }),
      cancelled({ journal: { ...JOURNAL, cleanedUp: false } }),
      "journal.cleanedUp",
    ],
  ])("%s", (_name, base, alike, unlike, path) => {
    const record = scripted({ scriptedErrorCode: "aborted" });
    expect(pathsBetween(base, alike, record)).toEqual([]);
    expect(pathsBetween(base, unlike, record)).toEqual([path]);
  });

  test("the handler's own error text is compared, whatever its code", () => {
    const record = scripted({ scriptedErrorCode: "canceled" });
    expect(pathsBetween(failing("canceled", "a"), failing("canceled", "b"), record)).toEqual(["error.message"]);
  });
});

describe("the user's normalisers", () => {
  const ids = (first, second) => ({ messages: [{ orderId: first, note: `see ${second}`, madeAt: first }] });
  const normalisers = [
    { id: "order_id", reason: "r" },
    { mask: "calls[0].messages[0].madeAt", reason: "r" },
  ];

  test("renamed ids still have to refer to each other alike", () => {
    expect(pathsBetween(ids("aaaaaaaa", "aaaaaaaa"), ids("bbbbbbbb", "bbbbbbbb"), { normalisers })).toEqual([]);
    expect(pathsBetween(ids("aaaaaaaa", "aaaaaaaa"), ids("bbbbbbbb", "cccccccc"), { normalisers })).toEqual([
      "calls[0].messages[0].note",
    ]);
  });

  test("a masked field still has to be there", () => {
    expect(pathsBetween({ messages: [{ madeAt: 1 }] }, { messages: [{}] }, { normalisers })).toEqual([
      "calls[0].messages[0].madeAt",
    ]);
  });
});

test("a tie names no odd one out and fails both sides", () => {
  const { findings, totals } = judgeRuns(EVERYWHERE, ({ codec }) => ({ messages: [codec ?? ""] }));

  expect(findings).toMatchObject([{ tie: true, where: [{ codec: ["json"] }], elsewhere: [{ codec: ["proto"] }] }]);
  expect(totals.failed).toBe(EVERYWHERE.length);
});

test("an implementation is outvoted by other implementations, not by their number of transports", () => {
  const places = [
    ...EVERYWHERE.map((at) => ({ ...at, server: "wide" })),
    ...["b", "c"].map((server) => ({ ...EVERYWHERE[6], server })),
  ];
  const { findings } = judgeRuns(places, ({ server }) => ({ messages: [server === "wide"] }));

  expect(findings).toMatchObject([{ tie: false, where: [{ server: ["wide"] }] }]);
});

test("raw cases compare within a protocol, size limits within a codec, and a run alone with nothing", () => {
  const byProtocol = ({ transport }) => failing(transport.startsWith("grpc-web") ? "internal" : "unknown");
  const byCodec = ({ codec }) => failing(codec === "json" ? "resource_exhausted" : "unknown");

  expect(judgeRuns(EVERYWHERE, byProtocol, scripted({ raw: true })).green).toBe(true);
  expect(judgeRuns(EVERYWHERE, byProtocol, scripted({ sizeLimited: true })).green).toBe(false);
  expect(judgeRuns(EVERYWHERE, byCodec, scripted({ sizeLimited: true })).green).toBe(true);
  expect(judgeRuns(EVERYWHERE.slice(0, 1), byCodec).notCompared).toBe(1);
});

test("what a manifest says cannot be seen is shown as not observed", () => {
  const blindSpots = [{ role: "client", implementation: "b", path: "trailers", reason: "no API" }] as const;
  const places = ["a", "b"].map((client) => ({ client, transport: "grpc-h2" }));
  const seen = ({ client }) => ({ trailers: client === "a" ? [["t", ["1"]]] : [] });

  expect(judgeRuns(places, seen, scripted()).green).toBe(false);
  expect(judgeRuns(places, seen, scripted(), { blindSpots })).toMatchObject({ green: true, blindSpots });
});

test("a stand-in's waiver does not excuse what the reference side meets too", () => {
  const waiver = {
    reason: "r",
    source: "w:1",
    case: ["**"],
    where: [{ client: ["second"] }],
    accept: { "error.code": "unknown" },
  };
  const expectation = { level: "must", rule: "r", headers: [], messages: [], trailers: [] } as const;
  const places = ["reference", "second"].map((client) => ({ client, transport: "grpc-h2" }));
  const outcomes = (seen) =>
    judgeRuns(
      places,
      seen,
      { ...scripted(), expectation },
      { compat: true, waivers: [{ ...waiver, excusesPartner: true }] },
    ).verdicts.map(({ outcome }) => outcome);

  expect(outcomes(({ client }) => (client === "second" ? failing("unknown") : {}))).toEqual(["passed", "passed"]);
  expect(outcomes(() => failing("unknown"))).toEqual(["failed", "failed"]);
});
