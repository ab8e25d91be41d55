// The example service, and ways to plant a fault in it on one transport.
import { createClient } from "@connectrpc/connect";
import { builtInTransports, checkParity } from "../../runner/library/parity.js";
import { ShopService } from "../../server-under-test/example-service/gen/shop/v1/shop_pb.js";
import { clientInterceptors, interceptors, routes } from "../../server-under-test/example-service/routes.js";

export const OPEN_ORDER = "00000000-0000-4000-8000-000000000001";
export const asBuyer = { headers: { authorization: "Bearer buyer-example-token" } };
export const asAdmin = { headers: { authorization: "Bearer admin-example-token" } };
export const order = (sku = "TEA-001", quantity = 2) => ({ email: "buyer@example.com", items: [{ sku, quantity }] });

export const orderMasks = [
  { id: "order.id", reason: "ids are random" },
  { mask: "createTime", reason: "it is read from the clock" },
];

export function checkShop(scenario, options = {}) {
  return checkParity("shop", {
    routes,
    interceptors,
    clientInterceptors,
    normalisers: orderMasks,
    timeoutMs: 30_000,
    scenario: (stage) => scenario(createClient(ShopService, stage.transport), stage),
    ...options,
  });
}

/** The six transports, with the server's interceptors changed on one of them. */
export function plantedOn(name, change) {
  const planted = (service) => builtInTransports[name]({ ...service, interceptors: change(service.interceptors) });
  return { ...builtInTransports, [name]: planted };
}

export async function collect(stream) {
  const items = [];
  for await (const item of stream) items.push(item);
  return items;
}

export const ignore = () => {};

export async function* stream(...messages) {
  yield* messages;
}
