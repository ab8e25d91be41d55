import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createRegistry } from "@bufbuild/protobuf";
import { Code, ConnectError, createClient, createRouterTransport } from "@connectrpc/connect";
import { describe, expect, onTestFinished, test } from "vitest";
import { HeaderSchema } from "../../runner/gen/connectrpc/conformance/v1/service_pb.js";
import { assertParity, builtInTransports, checkParity } from "../../runner/library/parity.js";
import { notesOn } from "../../runner/library/parity-result.js";
import { Carrier, ShopService } from "../../server-under-test/example-service/gen/shop/v1/shop_pb.js";
import { routes } from "../../server-under-test/example-service/routes.js";
import { asAdmin, asBuyer, checkShop, collect, ignore, OPEN_ORDER, order, plantedOn, stream } from "./shop.js";

const GREEN = { green: true, findings: [], problems: [] };
const firstCall = ({ attempts }) => attempts.at(-1).outcome.observation.calls[0];
const whoAmI = ({ transport }) => createClient(ShopService, transport).whoAmI({});
const item = (quantity) => ({ item: { sku: "TEA-001", quantity } });

describe("a correct service is alike on every transport", () => {
  test.each([
    [
      "ordered interceptors",
      (client) => client.whoAmI({}),
      { messages: [{ interceptors: ["client-outer", "client-inner", "server-outer", "server-inner"] }] },
    ],
    [
      "a retry",
      (client) => client.quoteShipping({ carrier: Carrier.FLAKY, grams: 10 }),
      { messages: [{ cents: "301" }], journal: { earlierRuns: 2 } },
    ],
    [
      "the server's timeout",
      (client) => client.quoteShipping({ carrier: Carrier.SLOW }).catch(ignore),
      { error: { code: "deadline_exceeded" }, journal: { cancelled: true, cleanedUp: true } },
    ],
    [
      "a deadline that is met",
      (client) => client.whoAmI({}, { timeoutMs: 20_000 }),
      { journal: { timeoutMs: 20_000, cancelled: false } },
    ],
    [
      "a validation error",
      (client) => client.getOrder({ id: "1" }, asBuyer).catch((error) => error),
      { error: { details: [{ value: { violations: [{ ruleId: "string.uuid" }] } }] }, journal: { ran: false } },
    ],
    [
      "calls made in-process by a handler",
      (client) => client.repeatOrder({ id: OPEN_ORDER }, asBuyer),
      { messages: [{ order: { owner: "buyer" } }] },
    ],
    [
      "a client stream",
      (client) => client.restock(stream(item(1), item(2)), asAdmin),
      { messages: [{ unitsAdded: 3 }], journal: { requests: [item(1), item(2)], inputEnd: "clean" } },
    ],
    [
      "a client stream that is refused unread",
      (client) => client.restock(stream(item(1), item(2)), asBuyer).catch(ignore),
      { error: { code: "permission_denied" }, journal: { ran: false } },
    ],
    [
      "a server stream that is refused",
      (client) => collect(client.listOrders({})).catch(ignore),
      { error: { code: "unauthenticated" } },
    ],
    [
      "a server stream",
      (client) => collect(client.listOrders({}, asBuyer)),
      { trailers: expect.arrayContaining([["x-order-count", ["3"]]]), journal: { responsesSent: 3 } },
    ],
    [
      "a call that was cancelled before it began",
      (client) => client.whoAmI({}, { signal: AbortSignal.abort() }).catch(ignore),
      { error: { code: "canceled" } },
    ],
  ])("with %s", async (_, scenario, call) => {
    const result = await checkShop(scenario);
    expect(result).toMatchObject({ ...GREEN, totals: { passed: 6 } });
    expect(firstCall(result)).toMatchObject(call);
  });

  test("with a stream that the scenario walks away from", async () => {
    const result = await checkShop((client) => client.listOrders({}, asBuyer)[Symbol.asyncIterator]().next());
    expect(result).toMatchObject(GREEN);
    expect(firstCall(result).journal).toBeUndefined();
  });

  test("with a bidirectional stream, which HTTP/1.1 skips", async () => {
    const result = await checkShop((client) => collect(client.checkStock(stream({ sku: "MUG-002" }))));
    expect(result).toMatchObject({ ...GREEN, totals: { passed: 4, skipped: 2 } });
    expect(notesOn(result)).toContain("skipped connect-h1: it carries no bidirectional streams");
  });
});

test("keeps the journal on a route with its own interceptors, and hides its header from the handler", async () => {
  const whoAmIRoute = (_, { requestHeader }) => ({ scopes: [...requestHeader.keys()].filter((n) => /parity/.test(n)) });
  const result = await checkParity("own", {
    routes: (router) => router.rpc(ShopService.method.whoAmI, whoAmIRoute, { interceptors: [] }),
    scenario: whoAmI,
  });
  expect(firstCall(result)).toEqual(expect.objectContaining({ messages: [{}] }));
  expect(firstCall(result).journal.ran).toBe(true);
});

test("decodes an error detail from another schema if given its type", async () => {
  const detail = { desc: HeaderSchema, value: { name: "a" } };
  const fail = () => Promise.reject(new ConnectError("no", Code.Aborted, undefined, [detail]));
  const options = {
    routes: (router) => router.rpc(ShopService.method.whoAmI, fail),
    scenario: (stage) => whoAmI(stage).catch(ignore),
  };
  const detailsWith = async (registry) => firstCall(await checkParity("d", { ...options, registry })).error.details;
  expect(await detailsWith(undefined)).toEqual([{ type: HeaderSchema.typeName, bytes: "CgFh" }]);
  expect(await detailsWith(createRegistry(HeaderSchema))).toEqual([
    { type: HeaderSchema.typeName, value: { name: "a" } },
  ]);
});

test("compares what the scenario returns, including what JSON has no form for", async () => {
  const { findings } = await checkShop(async (client, { name }) => {
    await client.whoAmI({});
    return new Map([["big", name === "grpc-h2" ? 1n : Number.NaN]]);
  });
  expect(findings).toMatchObject([{ differences: [{ path: "result[0][1]", value: "1", reference: "NaN" }] }]);
});

test("names a step in a finding, and leaves unrecorded calls out", async () => {
  const { findings, attempts } = await checkShop(async (_, { name, step, unrecorded }) => {
    await createClient(ShopService, unrecorded).whoAmI({});
    await createClient(ShopService, step("look")).whoAmI({}, name === "grpc-h2" ? { headers: { "x-a": "1" } } : {});
  });
  expect(attempts[0].outcome.observation.calls).toHaveLength(1);
  expect(findings[0].example.call).toBe("shop.v1.ShopService/WhoAmI (look)");
});

test("reports an unmasked id as unstable, and blames no transport", async () => {
  const { findings } = await checkShop((client) => client.createOrder(order(), asBuyer), { normalisers: [] });
  expect(findings.length).toBeGreaterThan(0);
  expect(findings.filter(({ unstable }) => !unstable)).toEqual([]);
});

test("finds a retry that happens on one transport only", async () => {
  const twice = (next) => (request) => next(request).then(() => next(request));
  const transports = plantedOn("grpc-h2", (list) => [...list, twice]);
  const { findings } = await checkShop((client) => client.getOrder({ id: OPEN_ORDER }, asBuyer), { transports });
  expect(findings).toMatchObject([{ differences: [{ path: "calls[0].journal.earlierRuns", value: 1, reference: 0 }] }]);
});

test("finds a difference in a credential without showing it", async () => {
  const scenario = async (client, { name }) => {
    await client.whoAmI({}, { headers: { cookie: `id=${name === "grpc-h2" ? "odd" : "usual"}-cookie-value` } });
    return "from-the-environment";
  };
  const result = await checkShop(scenario, { secrets: ["from-the-environment", undefined] });
  expect(result.findings).toMatchObject([{ differences: [{ path: "calls[0].journal.headers.cookie" }] }]);
  expect(JSON.stringify(result)).not.toMatch(/cookie-value|from-the-environment/);
});

test("hands over a factory's context, closes it, and says that it kept no journal", async () => {
  const events = [];
  const own = ({ routes }) => ({
    transport: createRouterTransport(routes),
    context: "handle",
    close: () => events.push("closed"),
  });
  const scenario = ({ transport, context }) => {
    events.push(context);
    return createClient(ShopService, transport).whoAmI({});
  };
  const result = await assertParity("own", {
    routes,
    scenario,
    transports: { own, grpc: builtInTransports["grpc-h2"] },
  });
  expect(events).toEqual(["handle", "closed", undefined]);
  expect(notesOn(result)).toEqual(["no journal on own"]);
});

describe("a test fails, naming the cause,", () => {
  const on = (name, act) => (stage) => whoAmI(stage).then(() => stage.name === name && act());
  const withOwn = (own) => ({ transports: { ...builtInTransports, own } });

  test.each([
    ["when it records nothing", { scenario: () => 1 }, /recorded nothing/],
    ["when it throws everywhere", { scenario: () => Promise.reject(new Error("oops")) }, /the scenario failed: oops/],
    [
      "when it throws on one transport",
      { scenario: on("connect-h2", () => Promise.reject(new Error("oops"))) },
      /ERROR on connect-h2\n +the scenario failed: oops\n +at .*check-parity\.test\.ts/,
    ],
    [
      "when it hangs",
      { scenario: on("grpc-web-h1", () => new Promise(ignore)), timeoutMs: 1500 },
      /Odd one out: grpc-web-h1.*never ended/s,
    ],
    ["when telemetry never comes", { telemetry: true }, /spans or metrics, which were asked for/],
    ["when a factory throws", withOwn(() => JSON.parse("{")), /ERROR on own\n +opening the transport failed/],
    ["when a factory gives no session", withOwn(() => createRouterTransport(routes)), /must give \{ transport/],
    ["without routes", { routes: undefined }, /`routes` is missing/],
    ["on a misspelt option", { normalizers: [] }, /unknown option `normalizers`/],
    ["on an unknown transport", { transports: ["grpc", "in-process"] }, /`grpc` has no factory.*grpc-h2/],
    ["on a single transport", { transports: ["in-process"] }, /at least two/],
    ["on a mask without a reason", { normalisers: [{ mask: "id" }] }, /normalisers\[0\] needs a `reason`/],
    ["on a missing waiver file", { waivers: "no-such-waivers.yaml" }, /no-such-waivers\.yaml/],
    [
      "when only one transport is left to play it",
      {
        transports: ["connect-h1", "grpc-h2"],
        scenario: ({ transport }) => collect(createClient(ShopService, transport).checkStock(stream())),
      },
      /nothing was compared/,
    ],
  ])("%s", async (_, options, message) => {
    await expect(assertParity("failing", { routes, scenario: whoAmI, ...options })).rejects.toThrow(message);
  });
});

test("the waiver in a failure's message accepts it, until the difference is gone", async () => {
  const folder = mkdtempSync(join(tmpdir(), "waivers-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const waivers = join(folder, "waivers.yaml");
  const differing = { routes, scenario: (stage) => whoAmI(stage).then(() => stage.name === "grpc-h2") };
  const { message } = await assertParity("a waived test", differing).catch((error) => error);
  writeFileSync(waivers, message.slice(message.search(/^- /m)).replace(/reason:.*/, "reason: it is known"));

  expect(notesOn(await assertParity("a waived test", { ...differing, waivers }))).toEqual([
    "waived result: it is known",
  ]);
  await assertParity("another test", { routes, scenario: whoAmI, waivers });
  await expect(assertParity("a waived test", { routes, scenario: whoAmI, waivers })).rejects.toThrow(/STALE/);
});
