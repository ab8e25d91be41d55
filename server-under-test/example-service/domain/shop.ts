// The business rules. Nothing here knows about RPC.
import { randomUUID } from "node:crypto";
import { EventEmitter, once } from "node:events";
import { create } from "@bufbuild/protobuf";
import { timestampFromDate, timestampNow } from "@bufbuild/protobuf/wkt";
import { type Item, type Order, OrderSchema, OrderState } from "../gen/shop/v1/shop_pb.js";

export class NotFoundError extends Error {}
export class WrongStateError extends Error {}
export class OutOfStockError extends Error {
  constructor(
    readonly sku: string,
    readonly available: number,
  ) {
    super(`only ${available} of ${sku} left`);
  }
}

function seedOrder(number: number, owner: string, sku: string, state: OrderState): Order {
  return create(OrderSchema, {
    id: `00000000-0000-4000-8000-00000000000${number}`,
    owner,
    email: `${owner}@example.com`,
    items: [{ sku, quantity: number }],
    state,
    createTime: timestampFromDate(new Date(Date.UTC(2024, 0, number))),
  });
}

export class Shop {
  readonly #cancellations = new EventEmitter().setMaxListeners(0);
  readonly #stock = new Map([
    ["TEA-001", 50],
    ["MUG-002", 3],
    ["POT-003", 0],
  ]);
  readonly orders: Order[] = [
    seedOrder(1, "buyer", "TEA-001", OrderState.OPEN),
    seedOrder(2, "buyer", "POT-003", OrderState.SHIPPED),
    seedOrder(3, "other", "MUG-002", OrderState.OPEN),
  ];

  available(sku: string): number {
    const units = this.#stock.get(sku);
    if (units === undefined) throw new NotFoundError(`no product ${sku}`);
    return units;
  }

  restock(items: Item[]): void {
    this.#changeStock(items, 1);
  }

  order(id: string): Order {
    const order = this.orders.find((candidate) => candidate.id === id);
    if (order === undefined) throw new NotFoundError(`no order ${id}`);
    return order;
  }

  place(owner: string, email: string, items: Item[]): Order {
    this.#changeStock(items, -1);
    const fields = { id: randomUUID(), owner, email, items, state: OrderState.OPEN, createTime: timestampNow() };
    const order = create(OrderSchema, fields);
    this.orders.push(order);
    return order;
  }

  cancel(order: Order): Order {
    if (order.state !== OrderState.OPEN) {
      throw new WrongStateError(`the order is ${OrderState[order.state].toLowerCase()}`);
    }
    this.restock(order.items);
    const cancelled = { ...order, state: OrderState.CANCELLED };
    this.orders[this.orders.indexOf(order)] = cancelled;
    this.#cancellations.emit(order.id);
    return cancelled;
  }

  async untilClosed(id: string, signal: AbortSignal): Promise<Order> {
    if (this.order(id).state === OrderState.OPEN) await once(this.#cancellations, id, { signal });
    return this.order(id);
  }

  #changeStock(items: Item[], sign: 1 | -1): void {
    for (const { sku, quantity } of items) {
      if (this.available(sku) + sign * quantity < 0) throw new OutOfStockError(sku, this.available(sku));
    }
    for (const { sku, quantity } of items) this.#stock.set(sku, this.available(sku) + sign * quantity);
  }
}
