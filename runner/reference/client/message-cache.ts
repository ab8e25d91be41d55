// Each request message is sent on every transport, so its JSON and its compressed form are made once.
import { LRUCache } from "lru-cache";

/** A longer message takes about as long to look up as to make. */
const MAX_MESSAGE_BYTES = 4096;

const made = new LRUCache<string, Uint8Array>({ max: 4096 });

/** `form` has to name all that `make` depends on, other than the message. */
export function cached(form: string, message: Uint8Array, make: () => Uint8Array): Uint8Array {
  if (message.length > MAX_MESSAGE_BYTES) return make();
  const key = `${form} ${Buffer.from(message).toString("latin1")}`;
  const bytes = made.get(key) ?? make();
  made.set(key, bytes);
  return bytes;
}
