import { before, CLIENT, type Fault, inArea, SERVER, WIRE } from "./fault.js";

export const ERROR_TEXT: Fault[] = inArea("Error text", [
  {
    side: "server",
    name: "leaves % unescaped",
    patches: [[`${WIRE}/protocols/grpc/status.ts`, "[^ -$&-~]+", "[^ -~]+"]],
    finding: { case: "Error Contents/**/percent-signs", path: "wire.grpc-message-encoding" },
    report: "https://github.com/grpc/grpc-rust/pull/2107",
  },
  {
    side: "server",
    name: "leaves non-ASCII text unescaped",
    patches: [
      [
        `${WIRE}/protocols/grpc/status.ts`,
        "[encodeMessage(status.message)]",
        "[encodeMessage(status.message).replace(/%[89A-F]./g, decodePercent)]",
      ],
    ],
    finding: { case: "Errors/**", path: "wire.grpc-message-encoding" },
    report: "https://github.com/grpc/grpc-dart/issues/329",
  },
  {
    side: "server",
    name: "lets outer spaces be lost",
    patches: [
      [
        `${WIRE}/protocols/grpc/status.ts`,
        "[encodeMessage(status.message)]",
        '[encodeMessage(status.message.replace(/^ +| +$/g, ""))]',
      ],
    ],
    finding: { case: "Error Contents/**/outer-spaces", path: "error.message" },
  },
  {
    side: "server",
    name: "escapes each half of an astral character by itself",
    patches: [[`${WIRE}/protocols/grpc/status.ts`, "[^ -$&-~]+", "[^ -$&-~]"]],
    finding: { case: "Error Contents/**/astral-characters", path: "error.message" },
  },
  {
    side: "server",
    name: "cuts a message at 1,024 characters",
    patches: [[`${SERVER}/handlers.ts`, "Code.UNKNOWN, message,", "Code.UNKNOWN, message.slice(0, 1024),"]],
    finding: { case: "Error Contents/**/long", path: "error.message" },
  },
  {
    side: "client",
    name: "never decodes grpc-message",
    patches: [[`${WIRE}/protocols/grpc/status.ts`, "asText(decodePercent(text))", "text"]],
    finding: { case: "Errors/**", path: "error.message" },
    report: "https://github.com/apache/pekko-grpc/pull/869",
  },
  {
    side: "client",
    name: "leaves escapes of reserved characters undecoded",
    patches: [
      [
        `${WIRE}/protocols/grpc/status.ts`,
        "asText(decodePercent(text))",
        'asText(decodePercent(text.replace(/%(?=2[346BCF]|3[ABDF]|40)/gi, "%25")))',
      ],
    ],
    finding: { case: "Error Encodings/**/needless-escapes", path: "error.message" },
  },
  {
    side: "client",
    name: "throws on a malformed escape",
    patches: [[`${WIRE}/protocols/grpc/status.ts`, "asText(decodePercent(text))", "decodeURIComponent(text)"]],
    finding: { case: "Error Encodings/*/malformed-message/*", path: "outcome" },
    report: "https://github.com/grpc/grpc-node/issues/2209",
  },
  {
    side: "client",
    name: "reads + as a space",
    patches: [
      [
        `${WIRE}/protocols/grpc/status.ts`,
        "asText(decodePercent(text))",
        'asText(decodePercent(text.replaceAll("+", " ")))',
      ],
    ],
    finding: { case: "Error Contents/**/reserved-characters", path: "error.message" },
  },
  {
    side: "client",
    name: "decodes only upper-case escapes",
    patches: [[`${WIRE}/fields.ts`, "/%([0-9a-f]{2})/gi", "/%([0-9A-F]{2})/g"]],
    finding: { case: "Error Encodings/**/lower-case-digits", path: "error.message" },
  },
]);

export const ERROR_DETAILS: Fault[] = inArea("Error details", [
  {
    side: "server",
    name: "drops the handler's details",
    patches: [[`${SERVER}/handlers.ts`, "[...details, ...added]", "added"]],
    finding: { case: "Error Contents/details/**", path: "error.details" },
  },
  {
    side: "server",
    name: "reverses the handler's details",
    patches: [[`${SERVER}/handlers.ts`, "[...details, ...added]", "[...details.toReversed(), ...added]"]],
    finding: { case: "Error Contents/details/**", path: "error.details" },
  },
  {
    side: "server",
    name: "pads the value of a Connect detail",
    patches: [[`${WIRE}/protocols/connect/status.ts`, "encodeBase64(value)", 'Buffer.from(value).toString("base64")']],
    finding: { case: "Errors/**", path: "wire.connect-detail-value" },
  },
  {
    side: "client",
    name: "keeps one detail of each type",
    patches: [
      [
        `${CLIENT}/call.ts`,
        "details: status.details",
        "details: [...new Map(status.details.map((one) => [one.typeUrl, one])).values()]",
      ],
    ],
    finding: { case: "Error Contents/details/**", path: "error.details" },
  },
  {
    side: "client",
    name: "drops a detail of no bytes",
    patches: [
      [`${CLIENT}/call.ts`, "details: status.details", "details: status.details.filter((one) => one.value.length > 0)"],
    ],
    finding: { case: "Error Contents/details/empty", path: "error.details" },
  },
  {
    side: "client",
    name: "drops gRPC details whose base64 is padded",
    patches: [
      before(
        `${WIRE}/protocols/grpc/status.ts`,
        "const reader = new BinaryReader",
        'if (text.endsWith("=")) return undefined;',
      ),
    ],
    finding: { case: "Error Encodings/**/padded-details", path: "error.details" },
  },
]);
