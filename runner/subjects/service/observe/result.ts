import { isMessage, type Registry } from "@bufbuild/protobuf";
import type { Json } from "../../../recording/json.js";
import { snapshotError, snapshotMessage } from "./snapshot.js";

/** What a scenario returned, as JSON. Keeps what `JSON.stringify` would drop or refuse, since a difference may lie there. */
export function snapshotResult(result: unknown, registry: Registry): Json {
  const ancestors = new Set<object>();

  function convert(value: unknown): Json {
    if (value === undefined || value === null) return null;
    if (typeof value === "string" || typeof value === "boolean") return value;
    if (typeof value === "number" && Number.isFinite(value)) return value;
    if (typeof value !== "object") return String(value);
    if (ancestors.has(value)) throw new Error("the scenario returned a value that contains itself");
    ancestors.add(value);
    const json = convertObject(value);
    ancestors.delete(value);
    return json;
  }

  function convertObject(value: object): Json {
    const desc = isMessage(value) ? registry.getMessage(value.$typeName) : undefined;
    if (desc) return snapshotMessage(desc, value, registry);
    if (value instanceof Uint8Array) return value.toBase64();
    if (value instanceof Error) return { ...snapshotError(value, registry) };
    if (value instanceof Promise || Symbol.asyncIterator in value) {
      throw new Error("the scenario returned a promise or stream inside its result; await it, or read it to the end");
    }
    if ("toJSON" in value && typeof value.toJSON === "function") return convert(value.toJSON());
    if (value instanceof Headers) return Object.fromEntries(value);
    if (Symbol.iterator in value) return Array.from(value as Iterable<unknown>, convert);
    const entries = Object.entries(value).filter(([, item]) => item !== undefined);
    return Object.fromEntries(entries.map(([key, item]) => [key, convert(item)]));
  }

  return convert(result);
}
