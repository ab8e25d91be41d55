import type { MessageContents, RawHTTPResponse } from "../gen/connectrpc/conformance/v1/service_pb.js";
import { COMPRESSION_BY_NUMBER, loadCompressor } from "../wire/compression/index.js";
import { encodeEnvelope } from "../wire/envelope.js";

export async function rawContents(contents: MessageContents | undefined): Promise<Buffer> {
  if (contents?.data.case === undefined) return Buffer.alloc(0);
  const { data, compression } = contents;
  const bytes =
    data.case === "text"
      ? Buffer.from(data.value)
      : Buffer.from(data.case === "binary" ? data.value : data.value.value);
  const compressor = await loadCompressor(COMPRESSION_BY_NUMBER[compression] ?? "identity");
  return compressor?.compress(bytes) ?? bytes;
}

/** The body of a raw request or response, one buffer per item. */
export async function rawBody(body: RawHTTPResponse["body"]): Promise<Buffer[]> {
  if (body.case === undefined) return [];
  if (body.case === "unary") return [await rawContents(body.value)];
  return Promise.all(
    body.value.items.map(async ({ flags, length, payload }) => {
      if (flags > 255) throw new Error(`the flags of a stream item are ${flags}, and must fit in one byte`);
      return encodeEnvelope(flags, await rawContents(payload), length);
    }),
  );
}
