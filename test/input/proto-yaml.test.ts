import { create, equals, toJson } from "@bufbuild/protobuf";
import { anyPack, Int64ValueSchema } from "@bufbuild/protobuf/wkt";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { conformanceRegistry as registry } from "../../runner/contract/registry.js";
import { ClientCompatRequestSchema as Request } from "../../runner/gen/connectrpc/conformance/v1/client_compat_pb.js";
import { UnaryRequestSchema } from "../../runner/gen/connectrpc/conformance/v1/service_pb.js";
import { InputError } from "../../runner/input/input-error.js";
import { readMessage } from "../../runner/input/protobuf/proto-yaml.js";
import { yaml } from "./files.js";

const read = (text, shorthand = false) => readMessage(yaml(text), Request, [], { registry, shorthand });
const asJson = (text, shorthand) => toJson(Request, read(text, shorthand), { registry });
const packed = (type, value) => ({
  requestMessages: [{ "@type": `type.googleapis.com/google.protobuf.${type}`, value }],
});

test.each([
  ["{test_name: a, useGetHttpMethod: true, 7: 80}", { testName: "a", useGetHttpMethod: true, port: 80 }],
  [
    "{codec: CODEC_JSON, protocol: 2, compression: 99}",
    { codec: "CODEC_JSON", protocol: "PROTOCOL_GRPC", compression: 99 },
  ],
  [
    "requestHeaders: [{value: [1.0, true, 007, null]}]",
    { requestHeaders: [{ value: ["1.0", "true", "007", "null"] }] },
  ],
  ["serverTlsCert: -_8", { serverTlsCert: "+/8=" }],
  ["serverTlsCert: |\n  YWJj\n  ZA==", { serverTlsCert: "YWJjZA==" }],
  ["cancel:\n  beforeCloseSend:", { cancel: { beforeCloseSend: {} } }],
  ["requestMessages: [{'@type': x.y/google.protobuf.Duration, value: 1.5s}]", packed("Duration", "1.500s")],
  ["requestMessages: [{'@type': google.protobuf.Struct, value: {a: [1, ~]}}]", packed("Struct", { a: [1, null] })],
  ["requestMessages: [{'@type': google.protobuf.DoubleValue, value: -.inf}]", packed("DoubleValue", "-Infinity")],
  ["requestMessages: [{'@type': google.protobuf.Duration, value: -1h2m0.5ms}]", packed("Duration", "-3720.000500s")],
  [
    "requestMessages: [{'@type': google.protobuf.ListValue, value: [010, 0x10, '1']}]",
    packed("ListValue", [10, "0x10", "1"]),
  ],
  ["port: 1_000", { port: 1000 }],
  ["", {}],
])("reads %j", (text, json) => {
  expect(asJson(text)).toEqual(json);
});

test.each(
  Object.entries({ "010": 10, "0x1F": 31, "0o17": 15, "0b11": 3, "1e3": 1000, "2Ki": 2048, "1.5k": 1500, "'7'": 7 }),
)("the integer %s is %d", (text, port) => expect(read(`port: ${text}`).port).toBe(port));

test.each([
  ["host: a\ntimeoutMS: 1", 'f.yaml:2:1: unknown key "timeoutMS" in ClientCompatRequest. Did you mean "timeoutMs"?'],
  ["{timeoutMs: 1, timeout_ms: 2}", 'give only one of "timeoutMs" and "timeout_ms"'],
  ["cancel: {afterCloseSendMs: 1, afterNumResponses: 1}", "give only one of"],
  ["codec: json", '1:8: expected a Codec value, found "json". Did you mean "CODEC_JSON"?'],
  ["port: -1", "from 0 to 4294967295"],
  ["port: 1.5", "whole number"],
  ["port:", "found no value"],
  ["useGetHttpMethod: 'true'", "without quotes"],
  ["serverTlsCert: not base64!", "bytes as base64"],
  ["serverTlsCert: {text: a}", "bytes as base64"],
  ["requestHeaders:", "expected a list"],
  ["requestMessages: [{requestData: ''}]", '"@type"'],
  ["requestMessages: [{'@type': UnaryRequest}]", 'Did you mean "connectrpc.conformance.v1.UnaryRequest"?'],
])("refuses %j", (text, message) => {
  expect(() => read(text)).toThrow(message);
});

test("shorthand adds short enum values and readable bytes", () => {
  const text = "{protocol: gRPC-Web, streamType: unary, clientTlsCreds: {cert: {text: é}, key: {hex: 00 FF}}}";
  expect(asJson(text, true)).toEqual({
    protocol: "PROTOCOL_GRPC_WEB",
    streamType: "STREAM_TYPE_UNARY",
    clientTlsCreds: { cert: "w6k=", key: "AP8=" },
  });
  expect(() => read("serverTlsCert: {hex: abc}", true)).toThrow("pairs of hexadecimal digits");
});

test("a message written as protobuf JSON, in any of its spellings, reads back equal", async () => {
  const text = fc.string({ unit: "grapheme" });
  const message = fc.oneof(
    fc.uint8Array().map((requestData) => anyPack(UnaryRequestSchema, create(UnaryRequestSchema, { requestData }))),
    fc
      .bigInt(-(2n ** 63n), 2n ** 63n - 1n)
      .map((value) => anyPack(Int64ValueSchema, create(Int64ValueSchema, { value }))),
  );
  const request = fc.record({
    testName: text,
    codec: fc.nat(5),
    timeoutMs: fc.option(fc.integer({ min: 0, max: 2 ** 32 - 1 }), { nil: undefined }),
    requestHeaders: fc.array(fc.record({ name: text, value: fc.array(text) }), { maxLength: 3 }),
    requestMessages: fc.array(message, { maxLength: 3 }),
  });
  const spelling = fc.record({ useProtoFieldName: fc.boolean(), enumAsInteger: fc.boolean() });
  const property = fc.property(request, spelling, fc.boolean(), (init, options, shorthand) => {
    const original = create(Request, init);
    const written = stringify(toJson(Request, original, { registry, ...options }));
    expect(equals(Request, read(written, shorthand), original)).toBe(true);
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

test("any value in any field gives a message or an InputError with a line", async () => {
  const key = fc.constantFrom(...Request.fields.map(({ jsonName }) => jsonName));
  const property = fc.property(key, fc.jsonValue({ maxDepth: 2 }), fc.boolean(), (name, value, shorthand) => {
    try {
      expect(read(stringify({ [name]: value }), shorthand).$typeName).toBe(Request.typeName);
    } catch (error) {
      expect(error).toBeInstanceOf(InputError);
      expect(error.message).toMatch(/^f\.yaml:\d+:\d+: /);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 1000 });
});
