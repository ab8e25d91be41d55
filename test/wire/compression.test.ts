import { randomBytes } from "node:crypto";
import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { Code } from "../../runner/gen/connectrpc/conformance/v1/config_pb.js";
import { decompress, loadCompressor } from "../../runner/wire/compression/index.js";
import { compressedLimit } from "../../runner/wire/envelope.js";
import { bytes, SEEDED, thrown } from "./support.js";

describe.each(["gzip", "br", "zstd", "deflate", "snappy"])("%s", async (name) => {
  const compressor = await loadCompressor(name);

  it("gives back what it was given", async () => {
    await fc.assert(
      fc.property(bytes(30), fc.nat(5000), (unit, count) => {
        const data = Buffer.concat(Array(count).fill(unit));
        expect(decompress(compressor, compressor.compress(data), 1 << 20).equals(data)).toBe(true);
      }),
      { ...SEEDED, numRuns: 20 },
    );
  });

  it.each([1, 300, 70_000])(
    "passes %d bytes at that limit and refuses one more, however badly they compress",
    (limit) => {
      const packed = compressor.compress(randomBytes(limit));
      expect(packed.length).toBeLessThan(compressedLimit(limit));
      expect(decompress(compressor, packed, limit)).toHaveLength(limit);
      const over = compressor.compress(randomBytes(limit + 1));
      expect(thrown(() => decompress(compressor, over, limit)).code).toBe(Code.RESOURCE_EXHAUSTED);
    },
  );

  it("refuses a message that is cut at any offset", () => {
    const packed = compressor.compress(Buffer.from("to be cut, to be cut, to be cut"));
    // Snappy's stream identifier alone is a whole, empty stream.
    for (let at = name === "snappy" ? 11 : 1; at < packed.length; at++) {
      expect(thrown(() => decompress(compressor, packed.subarray(0, at), 1000)).check).toBe("message-compression");
    }
  });

  it.each(["28b5", "6a756e6b6a756e6b"])("refuses a message with the bytes %s after its end", (junk) => {
    const packed = Buffer.concat([compressor.compress(Buffer.from("whole")), Buffer.from(junk, "hex")]);
    expect(thrown(() => decompress(compressor, packed, 1000)).check).toBe("message-compression");
  });

  it("refuses a bomb before it has inflated it whole", () => {
    // The end is damaged, which only a decoder that gets that far can know.
    const bomb = compressor.compress(Buffer.alloc(32 << 20));
    bomb.fill(0xff, bomb.length - 4);
    expect(thrown(() => decompress(compressor, bomb, 64 << 20)).check).toBe("message-compression");
    expect(thrown(() => decompress(compressor, bomb, 1000)).code).toBe(Code.RESOURCE_EXHAUSTED);
  });
});

it("reads zstd frames that declare no size, one after another", async () => {
  // Each is a header with only a window size, then a last block that repeats "a" 1,000 times.
  const frames = Buffer.from("28b52ffd0058431f0061".repeat(2), "hex");
  const zstd = await loadCompressor("zstd");
  expect(decompress(zstd, frames, 2000).toString()).toBe("a".repeat(2000));
  expect(thrown(() => decompress(zstd, frames, 1999)).code).toBe(Code.RESOURCE_EXHAUSTED);
});

it("reads a gzip message of several members", async () => {
  const gzip = await loadCompressor("gzip");
  const members = Buffer.concat(["one", "two"].map((text) => gzip.compress(Buffer.from(text))));
  expect(decompress(gzip, members, 1000).toString()).toBe("onetwo");
});
