// Turns what Connect hands over into the recording's JSON, at once: the objects may be changed later.
import {
  create,
  createRegistry,
  type DescFile,
  type DescMessage,
  fromBinary,
  type MessageInitShape,
  type Registry,
  toBinary,
  toJson,
} from "@bufbuild/protobuf";
import { ConnectError } from "@connectrpc/connect";
import { codeName } from "../../../contract/codes.js";
import { WELL_KNOWN_FILES } from "../../../contract/well-known.js";
import { orUndefined } from "../../../input/or-undefined.js";
import type { Json } from "../../../recording/json.js";
import type { CallError, Detail, Metadata } from "../../../recording/observation.js";

const registries = new WeakMap<DescFile, Registry>();

/** The types of a file, of all that it imports, and the well-known ones. */
export function typesReachableFrom(file: DescFile): Registry {
  return registries.getOrInsertComputed(file, () => {
    const files = new Set([file, ...WELL_KNOWN_FILES]);
    for (const { dependencies } of files) for (const dependency of dependencies) files.add(dependency);
    return createRegistry(...files);
  });
}

/** Never throws: recording a call must not change its course. */
export function snapshotMessage(desc: DescMessage, message: unknown, registry: Registry): Json {
  const complete = (): ReturnType<typeof create> => create(desc, message as MessageInitShape<DescMessage>);
  try {
    return toJson(desc, complete(), { registry });
  } catch (notJson) {
    // An `Any` of an unknown type has no JSON form, and a field of the wrong type has no form at all.
    try {
      return { "@bytes": toBinary(desc, complete()).toBase64() };
    } catch {
      return { "@invalid": String(notJson) };
    }
  }
}

export function snapshotMetadata(headers: Headers): Metadata {
  return [...headers].map(([name, value]) => [name, [value]]);
}

export function snapshotError(reason: unknown, registry: Registry): CallError {
  if (reason instanceof ConnectError) {
    const details = reason.details.map((detail) => snapshotDetail(detail, registry));
    return { code: codeName(reason.code), message: reason.rawMessage, details };
  }
  // `ConnectError.from` would hide that the caller was handed something with no code.
  const [kind, message] = reason instanceof Error ? [reason.name, reason.message] : [typeof reason, String(reason)];
  return { code: `plain ${kind}, not a ConnectError`, message, details: [] };
}

/** A detail that never crossed a wire is packed first, so that it is recorded like one that did. */
function snapshotDetail(detail: ConnectError["details"][number], registry: Registry): Detail {
  const [type, bytes] =
    "desc" in detail
      ? [detail.desc.typeName, toBinary(detail.desc, create(detail.desc, detail.value))]
      : [detail.type, detail.value];
  const desc = registry.getMessage(type);
  const decoded =
    desc && orUndefined(() => ({ type, value: snapshotMessage(desc, fromBinary(desc, bytes), registry) }));
  return decoded ?? { type, bytes: bytes.toBase64() };
}
