import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { Code } from "../../runner/gen/connectrpc/conformance/v1/config_pb.js";
import { EnvelopeDecoder, encodeEnvelope } from "../../runner/wire/envelope.js";
import { encodeText, TextBodyDecoder } from "../../runner/wire/protocols/grpc-web/text.js";
import { bytes, SEEDED, thrown } from "./support.js";

const envelopes = fc.array(fc.record({ flags: fc.nat(255), data: bytes(20) }, { noNullPrototype: true }), {
  maxLength: 4,
});
const encodeAll = (list) => Buffer.concat(list.map(({ flags, data }) => encodeEnvelope(flags, data)));

function decodeAll(chunks, limit?: number) {
  const decoder = new EnvelopeDecoder(limit);
  const found = [];
  for (const chunk of chunks) {
    decoder.push(chunk);
    for (let envelope = decoder.next(); envelope; envelope = decoder.next()) found.push(envelope);
  }
  decoder.end();
  return found;
}

describe("envelopes", () => {
  it("are a flag byte, a big-endian length and the bytes", () => {
    expect(encodeEnvelope(0x81, Buffer.from("hi")).toString("hex")).toBe("81000000026869");
    expect(encodeEnvelope(0, Buffer.from("hi"), 258).toString("hex")).toBe("00000001026869");
  });

  it("decode alike when split at any offset, or into single bytes", async () => {
    await fc.assert(
      fc.property(envelopes, (list) => {
        const body = encodeAll(list);
        for (let at = 0; at <= body.length; at++)
          expect(decodeAll([body.subarray(0, at), body.subarray(at)])).toEqual(list);
        expect(decodeAll([...body].map((byte) => Buffer.of(byte)))).toEqual(list);
      }),
      SEEDED,
    );
  });

  it("are refused when cut anywhere but between two", async () => {
    await fc.assert(
      fc.property(envelopes, (list) => {
        const body = encodeAll(list);
        const ends = list.map((_, count) => encodeAll(list.slice(0, count)).length);
        for (let at = 0; at < body.length; at++) {
          const decode = () => decodeAll([body.subarray(0, at)]);
          if (ends.includes(at)) expect(decode()).toEqual(list.slice(0, ends.indexOf(at)));
          else expect(thrown(decode)).toMatchObject({ check: "envelope-cut", code: Code.INTERNAL });
        }
      }),
      SEEDED,
    );
  });

  it("pass at the limit, and are refused one byte past it on the prefix alone", () => {
    expect(decodeAll([encodeEnvelope(0, Buffer.alloc(10))], 10)).toHaveLength(1);
    expect(thrown(() => decodeAll([encodeEnvelope(0, Buffer.alloc(0), 11)], 10)).code).toBe(Code.RESOURCE_EXHAUSTED);
  });
});

describe("gRPC-Web text", () => {
  it("decodes with padding after every flush, split at any offset", async () => {
    await fc.assert(
      fc.property(fc.array(bytes(8), { maxLength: 4 }), (flushes) => {
        const text = Buffer.concat(flushes.map(encodeText));
        for (let at = 0; at <= text.length; at++) {
          const decoder = new TextBodyDecoder();
          const parts = [decoder.push(text.subarray(0, at)), decoder.push(text.subarray(at)), decoder.end()];
          expect(Buffer.concat(parts)).toEqual(Buffer.concat(flushes));
        }
      }),
      SEEDED,
    );
  });

  it("refuses binary", () => {
    expect(thrown(() => new TextBodyDecoder().push(Buffer.of(0, 0, 0, 0))).check).toBe("message-codec");
  });
});
