import type { Client, ServiceImpl } from "@connectrpc/connect";
import { trace } from "@opentelemetry/api";
import { Carriers } from "./domain/carriers.js";
import { Shop } from "./domain/shop.js";
import { type Item, OrderState, type ShopService } from "./gen/shop/v1/shop_pb.js";
import { callerKey, requireScopes } from "./interceptors/auth.js";
import { TRAIL_HEADER } from "./interceptors/trail.js";

type Handlers = ServiceImpl<typeof ShopService>;

/** `self` reaches these same handlers in-process, through the server's interceptors. */
export function createHandlers(self: () => Client<typeof ShopService>): Handlers {
  const shop = new Shop();
  const carriers = new Carriers();

  return {
    ...streamingHandlers(shop),

    whoAmI: (_, { values, requestHeader }) => ({
      ...values.get(callerKey),
      interceptors: requestHeader.get(TRAIL_HEADER)?.split(", "),
    }),

    createOrder: ({ email, items }, { values, responseHeader, responseTrailer }) => {
      responseHeader.set("x-warehouse", "north");
      const order = shop.place(values.get(callerKey).user, email, items);
      trace.getActiveSpan()?.addEvent("stock reserved", { "shop.items": items.length }).addEvent("order placed");
      responseTrailer.set("x-item-count", String(items.length));
      return { order };
    },

    getOrder: ({ id }) => ({ order: shop.order(id) }),

    cancelOrder: ({ id }, { values }) => {
      const [order, caller] = [shop.order(id), values.get(callerKey)];
      if (order.owner !== caller.user) requireScopes(caller, ["orders:admin"]);
      return { order: shop.cancel(order) };
    },

    repeatOrder: async ({ id }, { requestHeader, signal }) => {
      const options = { headers: { authorization: requestHeader.get("authorization") ?? "" }, signal };
      const { order } = await self().getOrder({ id }, options);
      return { order: (await self().createOrder({ email: order?.email, items: order?.items }, options)).order };
    },

    quoteShipping: async ({ carrier, grams }, { signal }) => ({
      cents: await carriers.quoteCents(carrier, grams, signal),
    }),
  };
}

function streamingHandlers(shop: Shop): Pick<Handlers, "listOrders" | "watchOrder" | "restock" | "checkStock"> {
  return {
    listOrders: async function* ({ state }, { responseTrailer }) {
      const orders = shop.orders.filter((order) => state === OrderState.UNSPECIFIED || order.state === state);
      for (const order of orders) yield { order };
      responseTrailer.set("x-order-count", String(orders.length));
    },

    watchOrder: async function* ({ id }, { signal }) {
      const order = shop.order(id);
      yield { order };
      if (order.state === OrderState.OPEN) yield { order: await shop.untilClosed(id, signal) };
    },

    restock: async (requests) => {
      const items: Item[] = [];
      for await (const { item } of requests) if (item) items.push(item);
      shop.restock(items);
      return { unitsAdded: items.reduce((sum, { quantity }) => sum + quantity, 0) };
    },

    checkStock: async function* (requests) {
      for await (const { sku } of requests) yield { sku, available: shop.available(sku) };
    },
  };
}
