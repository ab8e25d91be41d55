import { setTimeout } from "node:timers/promises";
import { Carrier } from "../gen/shop/v1/shop_pb.js";

export class CarrierUnavailableError extends Error {}

/** Stands in for the systems of other firms. The `Carrier` enum describes the habit of each. */
export class Carriers {
  #flakyCalls = 0;

  async quoteCents(carrier: Carrier, grams: number, signal: AbortSignal): Promise<bigint> {
    if (carrier === Carrier.SLOW) await setTimeout(60_000, undefined, { signal });
    if (carrier === Carrier.BROKEN) throw new TypeError("the carrier's driver read a field of undefined");
    if (carrier === Carrier.DOWN || (carrier === Carrier.FLAKY && ++this.#flakyCalls % 3 !== 0)) {
      throw new CarrierUnavailableError("the carrier is not answering");
    }
    return BigInt(300 + Math.ceil(grams / 10));
  }
}
