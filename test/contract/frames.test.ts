import * as fc from "fast-check";
import { expect, test } from "vitest";
import { encodeFrame, FrameDecoder, FrameError } from "../../runner/contract/frames.js";

const bodies = fc.array(fc.uint8Array({ maxLength: 12 }), { minLength: 1, maxLength: 4 });

function decode(chunks: Buffer[]) {
  const decoder = new FrameDecoder(100);
  return { frames: chunks.flatMap((chunk) => [...decoder.push(chunk)]).map((frame) => [...frame]), decoder };
}

test("frames come out whole wherever the bytes are split, and a cut is noticed wherever it falls", async () => {
  await fc.assert(
    fc.property(bodies, (sent) => {
      const encoded = sent.map((body) => encodeFrame(body));
      const bytes = Buffer.concat(encoded);
      const boundaries = encoded.map((_, index) => Buffer.concat(encoded.slice(0, index)).length);
      for (let cut = 0; cut < bytes.length; cut++) {
        expect(decode([bytes.subarray(0, cut), bytes.subarray(cut)]).frames).toEqual(sent.map((body) => [...body]));
        const { decoder } = decode([bytes.subarray(0, cut)]);
        if (boundaries.includes(cut)) decoder.end();
        else expect(() => decoder.end()).toThrow(FrameError);
      }
    }),
    { seed: 1, numRuns: 50 },
  );
});

test("a frame of exactly the limit passes, and a longer one is refused from its length alone", () => {
  expect(decode([encodeFrame(new Uint8Array(100))]).frames).toHaveLength(1);
  expect(() => decode([Buffer.from([0, 0, 0, 101])])).toThrow("declared a frame of 101 bytes");
});
