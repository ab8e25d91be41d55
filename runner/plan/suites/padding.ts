import { toBinary } from "@bufbuild/protobuf";
import { type Any, anyUnpack } from "@bufbuild/protobuf/wkt";
import { conformanceRegistry } from "../../contract/registry.js";

/** Pads or cuts `request_data` until the message encodes to `size` bytes. Returns why not, if it cannot. */
export function resize(packed: Any, size: number): string | undefined {
  const message = anyUnpack(packed, conformanceRegistry);
  const schema = message && conformanceRegistry.getMessage(message.$typeName);
  if (!schema || !("requestData" in message) || !(message.requestData instanceof Uint8Array)) {
    return "the message has no requestData to pad.";
  }
  let data = message.requestData;
  // The first try can lengthen or shorten the field's own length prefix, which the second makes up for.
  for (let tries = 0; tries < 2 && packed.value.length !== size; tries++) {
    const length = data.length + size - packed.value.length;
    if (length < 0) break;
    const resized = new Uint8Array(length);
    resized.set(data.subarray(0, length));
    data = resized;
    message.requestData = data;
    packed.value = toBinary(schema, message);
  }
  return packed.value.length === size ? undefined : `no length of requestData makes the message ${size} bytes long.`;
}
