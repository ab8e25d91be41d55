import { BOTH, before, CLIENT, type Fault, inArea, SERVER } from "./fault.js";

export const STREAMS: Fault[] = inArea("Streams", [
  {
    side: "server",
    name: "buffers a whole server stream",
    patches: [
      [
        `${SERVER}/responder.ts`,
        "if (dialect !== CONNECT_UNARY) await this.writer.write(bytes);",
        'if (schema.name === "ServerStreamResponse") (this.held ??= []).push(bytes);\nelse if (dialect !== CONNECT_UNARY) await this.writer.write(bytes);',
      ],
      before(
        `${SERVER}/responder.ts`,
        "const ending = {",
        "for (const bytes of this.held ?? []) await this.writer.write(bytes);",
      ),
    ],
    finding: { case: "Reply Delivery/**/one-by-one", path: "wire.messages-held-back" },
  },
  {
    side: "server",
    name: "holds back the headers until the first reply",
    patches: [[`${SERVER}/handlers.ts`, "if (total > 0) await call.context.responder.sendHeaders();", ""]],
    finding: { case: "Reply Delivery/**/headers-first", path: "wire.headers-held-back" },
  },
  {
    side: "server",
    name: "swaps the fourth and fifth replies",
    patches: [
      before(
        `${SERVER}/handlers.ts`,
        "let pending = first;",
        "if (responseData.length > 4) responseData.splice(3, 2, responseData[4], responseData[3]);",
      ),
    ],
    finding: { case: "Stream Lengths/**", path: "messages" },
  },
  {
    side: "server",
    name: "fails an upload of no messages",
    patches: [
      before(
        `${SERVER}/handlers.ts`,
        "if (streamed && first && !fullDuplex)",
        'if (!first) throw new CallFailure(Code.INVALID_ARGUMENT, "no request");',
      ),
    ],
    finding: { case: "Stream Lengths/**/no-messages", path: "error" },
  },
  {
    side: "server",
    name: "skips messages of no bytes",
    patches: [before(`${BOTH}/body-reader.ts`, "if (envelope) return", "if (envelope?.data.length === 0) continue;")],
    finding: { case: "Server Empty Requests/**", path: "error" },
  },
  {
    side: "server",
    name: "never waits for a slow reader",
    patches: [[`${BOTH}/body-writer.ts`, 'await over.until((done) => output.once("drain", done))', ""]],
    finding: { case: "Stream Lengths/**/back-pressure", path: "journal.responsesSent" },
    extensions: ["journal", "flow-control"],
  },
  {
    side: "client",
    name: "reads on while its caller does not",
    patches: [[`${CLIENT}/call.ts`, "this.exchange.input?.pause();", ""]],
    finding: { case: "Stream Lengths/**/back-pressure", path: "journal.responsesSent" },
    extensions: ["flow-control"],
  },
  {
    side: "client",
    name: "loses replies past the 128th",
    patches: [[`${CLIENT}/call.ts`, "this.payloads.push(", "if (this.payloads.length < 128) this.payloads.push("]],
    finding: { case: "Stream Lengths/server-stream/long", path: "messages" },
  },
  {
    side: "client",
    name: "sends an empty message for an upload of none",
    patches: [
      before(
        `${CLIENT}/plan.ts`,
        "return packed.map(",
        'if (packed.length === 0 && codec === "proto") return [new Uint8Array()];',
      ),
    ],
    finding: { case: "Stream Lengths/**/no-messages", path: "requests" },
  },
  {
    side: "client",
    name: "buffers a whole upload",
    patches: [
      [
        `${CLIENT}/call.ts`,
        "if (requestDelayMs > 0) await over.sleep(requestDelayMs);",
        "const turns = streamType !== StreamType.CLIENT_STREAM ? 1 : this.sent === 0 ? body.length : 0;\nif (requestDelayMs * turns > 0) await over.sleep(requestDelayMs * turns);",
      ],
    ],
    finding: { case: "Request Delivery/**", path: "wire.messages-held-back" },
  },
]);

export const SIZE_LIMITS: Fault[] = inArea("Size limits", [
  {
    side: "server",
    name: "has no receive limit",
    patches: [[`${SERVER}/index.ts`, "request.messageReceiveLimit || ", ""]],
    finding: { case: "Server Message Size/**", path: "error" },
  },
  {
    side: "server",
    name: "takes one byte more than its limit",
    patches: [
      [
        `${SERVER}/index.ts`,
        "request.messageReceiveLimit ||",
        "(request.messageReceiveLimit && request.messageReceiveLimit + 1) ||",
      ],
    ],
    finding: { case: "Request Size Limit/**/one-byte-over", path: "error" },
  },
  {
    side: "server",
    name: "limits a message only before it is decompressed",
    patches: [
      [`${BOTH}/body-reader.ts`, "data, limit), compressed: true, last }", "data, 2 ** 28), compressed: true, last }"],
    ],
    finding: { case: "Server Message Size/**", path: "error" },
    features: "wide",
  },
  {
    side: "server",
    name: "applies its limit to a whole upload",
    patches: [
      before(
        `${BOTH}/body-reader.ts`,
        "const last =",
        "if ((this.total = (this.total ?? 0) + data.length) > limit) throw tooLarge(limit);",
      ),
    ],
    finding: { case: "Server Message Size/**", path: "error" },
  },
  {
    side: "client",
    name: "has no receive limit",
    patches: [[`${CLIENT}/response.ts`, "plan.request.messageReceiveLimit || ", ""]],
    finding: { case: "Reply Size Limit/**/one-byte-over", path: "error" },
  },
  {
    side: "client",
    name: "refuses a reply of exactly its limit",
    patches: [
      [
        `${CLIENT}/response.ts`,
        "plan.request.messageReceiveLimit ||",
        "(plan.request.messageReceiveLimit && plan.request.messageReceiveLimit - 1) ||",
      ],
    ],
    finding: { case: "Reply Size Limit/**/at-the-limit", path: "error" },
  },
]);
