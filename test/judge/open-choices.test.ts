// What the specifications leave to each implementation is no finding, and what lies next to it still is.
import { expect, test } from "vitest";
import { failing, JOURNAL, judgeRuns, scripted } from "./runs.js";

const TRANSPORTS = [{ transport: "connect-h2" }, { transport: "grpc-h2" }];
const CLIENTS = ["one", "two"].map((client) => ({ client, transport: "grpc-h2" }));
const EXPECTED = { level: "must", rule: "a rule", headers: [], messages: [], trailers: [] };

const paths = (places, calls, record = {}, options = {}) =>
  judgeRuns(places, (_, index) => calls[index], record, options).findings.flatMap(({ differences }) =>
    differences.map(({ path }) => path),
  );
const expecting = (more) => ({ ...scripted(), expectation: { ...EXPECTED, ...more } });
const oneOf = (...codes) => expecting({ error: { codes, codeLevel: "must", details: [] } });

test("implementations may choose different allowed codes, but one has to keep to its choice", () => {
  const calls = [failing("internal"), failing("unknown")];
  expect(paths(CLIENTS, calls, oneOf("internal", "unknown"))).toEqual([]);
  expect(paths(TRANSPORTS, calls, oneOf("internal", "unknown"))).toEqual(["error.code"]);
  expect(paths(CLIENTS, calls, scripted())).toEqual(["error.code"]);
});

test("an error's metadata may repeat the headers and put either block first, but not lose a value", () => {
  const seen = (headers, trailers) => ({
    ...failing("aborted"),
    headers: headers.length > 0 ? [["a", headers]] : [],
    trailers: [["a", trailers]],
  });
  const apart = seen(["h"], ["t"]);
  expect(paths(TRANSPORTS, [apart, seen(["h"], ["h", "t"])])).toEqual([]);
  expect(paths(TRANSPORTS, [apart, seen([], ["t", "h"])])).toEqual([]);
  expect(paths(TRANSPORTS, [apart, seen([], ["t"])])).toEqual(["calls[0].error.metadata.a"]);
});

test("the journal of a call that ended wrongly is not a second finding", () => {
  const cut = { ...failing("deadline_exceeded"), journal: { ...JOURNAL, cancelled: true } };
  expect(paths(TRANSPORTS, [{ ...failing("canceled"), journal: JOURNAL }, cut], oneOf("canceled"))).toEqual([
    "error.code",
  ]);
});

test.each([
  [200_000_000, 199_999_000, false, true],
  [2000, 2010, false, true],
  [2000, 2010, true, false],
  [2000, 2100, false, false],
  [200_000_000, 190_000_000, false, false],
])("a timeout of %d ms read as %d ms, with compat %s, passes: %s", (sent, seen, compat, passes) => {
  const messages = (timeoutMs) => [{ data: "", requestInfo: { headers: [], requests: [], timeoutMs } }];
  const record = expecting({ messages: messages(sent) });
  const found = paths(TRANSPORTS.slice(1), [{ messages: messages(seen) }], record, { compat });
  expect(found).toEqual(passes ? [] : ["messages[0].requestInfo.timeout"]);
});

test("where any code will do, one implementation still has to keep to its choice", () => {
  const any = expecting({ error: { codes: ["internal"], codeLevel: "parity", details: [] } });
  const calls = [failing("aborted"), failing("unknown")];
  expect(paths(CLIENTS, calls, any)).toEqual([]);
  expect(paths(TRANSPORTS, calls, any)).toEqual(["error.code"]);
});

test("a message that may vary still has to hold the text that the case names", () => {
  const record = expecting({ error: { codes: ["aborted"], codeLevel: "must", details: [], messageHolds: "aground" } });
  expect(paths(CLIENTS, [failing("aborted", "aground %"), failing("aborted", "? aground")], record)).toEqual([]);
  expect(paths(CLIENTS, [failing("aborted", "aground %"), failing("aborted", "")], record)).toEqual(["error.message"]);
});

test.each([
  [40_010, []],
  [40_040, ["messages[0].requestInfo.timeout"]],
])("a timeout that the case writes as 40 s, read as %d ms, gives %j", (seen, found) => {
  const messages = (timeoutMs) => [{ data: "", requestInfo: { headers: [], requests: [], timeoutMs } }];
  const record = { ...expecting({ messages: messages(40_000) }), ...scripted({ exactTimeout: true }) };
  expect(paths(TRANSPORTS.slice(1), [{ messages: messages(seen) }], record)).toEqual(found);
});

test.each([
  ["grpc-h2", "data_loss", ["should"]],
  ["grpc-web-h1", "aborted", ["should"]],
  ["grpc-h2", "unavailable", []],
  ["connect-h2", "data_loss", []],
])("on %s, a library that makes up %s gets the findings %j", (transport, code, levels) => {
  const record = expecting({ error: { codes: ["internal"], codeLevel: "parity", libraryMade: true, details: [] } });
  expect(judgeRuns([{ transport }], () => failing(code), record).findings.map(({ level }) => level)).toEqual(levels);
});
