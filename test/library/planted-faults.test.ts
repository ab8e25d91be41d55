import { create } from "@bufbuild/protobuf";
import { ConnectError } from "@connectrpc/connect";
import { metrics, trace } from "@opentelemetry/api";
import { describe, expect, test } from "vitest";
import { builtInTransports } from "../../runner/library/parity.js";
import {
  Carrier,
  CreateOrderRequestSchema,
  ListOrdersResponseSchema,
  ShopService,
} from "../../server-under-test/example-service/gen/shop/v1/shop_pb.js";
import { auth } from "../../server-under-test/example-service/interceptors/auth.js";
import { interceptors, validation } from "../../server-under-test/example-service/routes.js";
import { objectTransport } from "./object-transport.js";
import { asBuyer, checkShop, collect, ignore, OPEN_ORDER, order, plantedOn, stream } from "./shop.js";

const without = (skipped) => (list) => list.filter((interceptor) => interceptor !== skipped);
const outermost = (interceptor) => (list) => [interceptor, ...list];

function expectOneFinding({ green, findings, problems }, transport, difference) {
  expect(problems).toEqual([]);
  expect(findings.map(({ differences }) => differences[0])).toMatchObject([difference]);
  expect(findings[0]).toMatchObject({ where: [{ transport: [transport] }], unstable: false, tie: false });
  expect(green).toBe(false);
}

const FAULTS = [
  {
    fault: "a skipped auth interceptor",
    on: "in-process",
    plant: without(auth),
    scenario: (client) => client.getOrder({ id: OPEN_ORDER }).catch(ignore),
    difference: { path: "calls[0].error.code", value: "ok", reference: "unauthenticated" },
  },
  {
    fault: "skipped validation",
    on: "grpc-h2",
    plant: without(validation),
    scenario: (client) => client.createOrder({ ...order(), email: "nobody" }, asBuyer).catch(ignore),
    difference: { path: "calls[0].error.code", value: "ok", reference: "invalid_argument" },
  },
  {
    fault: "a lost trailer",
    on: "grpc-web-h1",
    plant: outermost((next) => async (request) => {
      const response = await next(request);
      response.trailer.delete("x-item-count");
      return response;
    }),
    scenario: (client) => client.createOrder(order(), asBuyer),
    difference: { path: "calls[0].trailers.x-item-count", value: null, reference: "1" },
  },
  {
    fault: "a changed error detail",
    on: "connect-h2",
    plant: outermost(
      (next) => (request) =>
        next(request).catch((error) => {
          error.details[0].value.available = 99;
          throw error;
        }),
    ),
    scenario: (client) => client.createOrder(order("MUG-002", 4), asBuyer).catch(ignore),
    difference: { path: "calls[0].error.details[0].value.available", value: 99, reference: 3 },
  },
  {
    fault: "swapped stream messages",
    on: "grpc-web-h2",
    plant: outermost((next) => async (request) => {
      const response = await next(request);
      const [first, second, ...rest] = await collect(response.message);
      return { ...response, message: stream(second, first, ...rest) };
    }),
    scenario: (client) => collect(client.listOrders({}, asBuyer)),
    difference: { path: expect.stringMatching(/^calls\[0\]\.messages/) },
  },
  {
    fault: "a cancel that never arrives",
    on: "connect-h1",
    plant: outermost((next) => (request) => next({ ...request, signal: new AbortController().signal })),
    scenario: async (client) => {
      const cancel = new AbortController();
      const updates = client.watchOrder({ id: OPEN_ORDER }, { ...asBuyer, signal: cancel.signal });
      const iterator = updates[Symbol.asyncIterator]();
      await iterator.next();
      const second = iterator.next();
      setImmediate(() => cancel.abort());
      await second.catch(ignore);
    },
    difference: { path: "calls[0].journal.cancelled", value: false, reference: true },
  },
];

describe.each(FAULTS)("$fault", ({ on, plant, scenario, difference }) => {
  test.each([false, true])("is one finding, with telemetry %s", async (telemetry) => {
    expectOneFinding(await checkShop(scenario, { telemetry, transports: plantedOn(on, plant) }), on, difference);
  });

  test("is all that its scenario finds", async () => {
    expect(await checkShop(scenario, { telemetry: true })).toMatchObject({ green: true, findings: [] });
  });
});

describe("in telemetry", () => {
  const tagSpan = (next) => (request) => {
    trace.getActiveSpan().setAttribute("shop.tenant", "north");
    return next(request);
  };
  const count = (labels) => (next) => (request) => {
    metrics.getMeter("test").createCounter("shop.calls").add(1, labels);
    return next(request);
  };
  const usual = count({ tier: "free" });
  const check = (transports) =>
    checkShop((client) => client.whoAmI({}), {
      telemetry: true,
      interceptors: [...interceptors, tagSpan, usual],
      transports,
    });

  test("a missing span attribute is one finding", async () => {
    expectOneFinding(await check(plantedOn("grpc-h2", without(tagSpan))), "grpc-h2", {
      path: 'spans["server shop.v1.ShopService/WhoAmI"][0].attributes["shop.tenant"]',
      value: null,
      reference: "north",
    });
  });

  test("an extra metric label is one finding", async () => {
    const plant = (list) => [...without(usual)(list), count({ tier: "free", debug: true })];
    expectOneFinding(await check(plantedOn("in-process", plant)), "in-process", {
      path: 'metrics["shop.calls"].labelSets[0].debug',
      value: true,
      reference: null,
    });
  });

  test("the caller's context, which only an in-process handler inherits, shows in span parents", async () => {
    const scenario = (client) =>
      trace.getTracer("test").startActiveSpan("caller", (span) => client.whoAmI({}).finally(() => span.end()));
    expectOneFinding(await checkShop(scenario, { telemetry: true, clientInterceptors: [] }), "in-process", {
      path: 'spans["server shop.v1.ShopService/WhoAmI"][0].parent',
      value: "caller (internal)",
      reference: null,
    });
  });
});

describe.each([
  {
    fault: "a mutated request",
    handlers: {
      createOrder: (request) => {
        request.email = request.email.toUpperCase();
        return {};
      },
    },
    scenario: (client) => client.createOrder(create(CreateOrderRequestSchema, order()), asBuyer),
    difference: { path: "calls[0].mutated", value: expect.stringMatching(/request .*\(email\)/), reference: null },
  },
  {
    fault: "a reused stream message",
    handlers: {
      listOrders: async function* () {
        const reused = create(ListOrdersResponseSchema, { order: {} });
        for (const owner of ["a", "b", "c"]) {
          reused.order.owner = owner;
          yield reused;
        }
      },
    },
    scenario: (client) => collect(client.listOrders({}, asBuyer)),
    difference: { path: "calls[0].mutated", value: expect.stringMatching(/reply .*\(order\)/), reference: null },
  },
  {
    fault: "a leaked plain Error",
    scenario: (client) =>
      client.quoteShipping({ carrier: Carrier.BROKEN }).catch((error) => error instanceof ConnectError),
    difference: { path: "calls[0].error.code", value: "plain TypeError, not a ConnectError", reference: "internal" },
  },
])("with a transport that passes objects, $fault", ({ handlers, scenario, difference }) => {
  const check = (careful) =>
    checkShop(scenario, {
      ...(handlers && { routes: (router) => router.service(ShopService, handlers) }),
      clientInterceptors: [],
      transports: { ...builtInTransports, objects: objectTransport({ careful }) },
    });

  test("is one finding", async () => expectOneFinding(await check(false), "objects", difference));

  test("is gone once the transport copies messages and hides errors", async () => {
    expect(await check(true)).toMatchObject({ green: true, findings: [] });
  });
});
