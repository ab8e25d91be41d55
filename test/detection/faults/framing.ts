import { BOTH, before, CLIENT, type Fault, inArea, onBothSides, SERVER, WIRE } from "./fault.js";

export const FRAMING: Fault[] = inArea("Framing", [
  ...onBothSides({
    name: "accepts a body that ends inside an envelope",
    patches: [[`${BOTH}/body-reader.ts`, "this.envelopes.end();", ""]],
    finding: { case: "**/incomplete-message", path: "error" },
  }),
  ...onBothSides({
    name: "takes a message that does not decode for an empty one",
    patches: [
      before(
        `${WIRE}/codec.ts`,
        "const reason =",
        'if (codec === "proto") return fromBinary(schema, new Uint8Array());',
      ),
    ],
    finding: { case: "**/undecodable", path: "error" },
  }),
  ...onBothSides({
    name: "fails when a prefix arrives in pieces",
    patches: [
      before(
        `${WIRE}/envelope.ts`,
        "if (this.size < this.needed)",
        "if (this.size > 0 && this.size < PREFIX_BYTES) this.end();",
      ),
    ],
    finding: { case: "**/split-around-the-prefix", path: "error" },
  }),
  {
    side: "server",
    name: "ignores stray bytes after the one request of a method",
    patches: [
      [`${SERVER}/call.ts`, "(await this.frames.next()))", "(await this.frames.next().catch(() => undefined)))"],
    ],
    finding: { case: "Request Framing/*/longer-than-declared", path: "error" },
  },
  {
    side: "client",
    name: "reads only 16 bits of a length",
    patches: [[`${WIRE}/envelope.ts`, "bytes.readUInt32BE(1)", "bytes.readUInt16BE(3)"]],
    finding: { case: "Call Shapes/**", path: "error" },
  },
  {
    side: "client",
    name: "accepts a stream with no end frame",
    patches: [
      [`${CLIENT}/response.ts`, 'throw new Violation("response-end", "the body has no end frame")', "return undefined"],
    ],
    finding: { case: "**/no-end-stream", path: "error" },
  },
  {
    side: "client",
    name: "takes a missing grpc-status for success",
    patches: [
      [
        `${WIRE}/protocols/grpc/status.ts`,
        "if (code === 0) return undefined;",
        "if (code === 0 || codes.length === 0) return undefined;",
      ],
    ],
    finding: { case: "**/no-terminal-status", path: "error" },
  },
]);

export const COMPRESSION: Fault[] = inArea("Compression", [
  ...onBothSides({
    name: "declares a compression and never uses it in an envelope",
    patches: [
      before(
        `${BOTH}/body-writer.ts`,
        "const data = compressor?.compress",
        "if (dialect !== CONNECT_UNARY) compressor = undefined;",
      ),
    ],
    finding: { case: "*/unary", path: "wire.message-not-compressed" },
    features: "wide",
  }),
  ...onBothSides({
    name: "ignores the flag of an uncompressed message under an encoding",
    patches: [
      [
        `${BOTH}/body-reader.ts`,
        "if (!(flags & FLAG_COMPRESSED))",
        "if (!(flags & FLAG_COMPRESSED) && (last || !compressor))",
      ],
    ],
    finding: { case: "**/some-compressed", path: "error" },
    features: "wide",
  }),
  {
    side: "server",
    name: "ends gRPC-Web trailer lines with LF under an encoding",
    patches: [
      [
        `${SERVER}/responder.ts`,
        "?? 0, data)",
        '?? 0, this.format.compressor ? Buffer.from(data.toString("latin1").replaceAll("\\r\\n", "\\n"), "latin1") : data)',
      ],
    ],
    finding: { case: "Basic/**", path: "wire.grpc-web-trailer-syntax" },
    features: "wide",
  },
  {
    side: "server",
    name: "answers an unknown encoding with internal",
    patches: [[`${SERVER}/incoming-request.ts`, "Code.UNIMPLEMENTED", "Code.INTERNAL"]],
    finding: { case: "**/unexpected-compression", path: "error.code" },
  },
  {
    side: "client",
    name: "does not decompress an end frame",
    patches: [[`${BOTH}/body-reader.ts`, "if (!(flags & FLAG_COMPRESSED))", "if (!(flags & FLAG_COMPRESSED) || last)"]],
    finding: { case: "gRPC-Web Compressed Trailers/**", path: "error" },
    features: "wide",
    report: "https://github.com/grpc/grpc-dotnet/issues/2593",
  },
]);
