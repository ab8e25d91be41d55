// The ways in which a first attempt at the stdio contract usually frames its answer.
import { BinaryReader } from "@bufbuild/protobuf/wire";
import { orUndefined } from "../input/or-undefined.js";

export const FRAMING = "write the message's length as 4 bytes, big-endian, then the binary message";

interface Misframing {
  what: string;
  /** The message that was meant. */
  body: Buffer;
}

/** `isMessage` says whether some bytes are the answer that was asked for. */
export function misframingOf(output: Buffer, isMessage: (bytes: Buffer) => boolean): Misframing | undefined {
  const { length } = output;
  if (length < 5 || output.readUInt32BE() === length - 4) return undefined;
  if (output.readUInt32LE() === length - 4) {
    return { what: "wrote the length of its answer little-endian", body: output.subarray(4) };
  }
  if (output[0] === 0 && output.readUInt32BE(1) === length - 5) {
    return { what: "wrote a flag byte before the length, as in a gRPC envelope", body: output.subarray(5) };
  }
  if (output.readUInt32BE() === length && isMessage(output.subarray(4))) {
    return { what: "counted the 4 bytes of the length in the length", body: output.subarray(4) };
  }
  if (isMessage(output)) return { what: "wrote its answer with no length before it", body: output };
  const body = afterVarint(output);
  return body && isMessage(body)
    ? { what: "wrote the length as a varint, as `writeDelimitedTo` does", body }
    : undefined;
}

function afterVarint(output: Buffer): Buffer | undefined {
  const reader = new BinaryReader(output);
  const length = orUndefined(() => reader.uint32());
  return length === output.length - reader.pos ? output.subarray(reader.pos) : undefined;
}
