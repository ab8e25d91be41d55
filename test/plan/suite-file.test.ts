import { anyUnpack } from "@bufbuild/protobuf/wkt";
import { expect, test } from "vitest";
import { conformanceRegistry } from "../../runner/contract/registry.js";
import { Axis } from "../../runner/gen/rpcparity/v1/case_pb.js";
import { Level } from "../../runner/gen/rpcparity/v1/wire_pb.js";
import { readSuite, readSuites } from "../../runner/plan/suites/suite-file.js";
import { saved, yaml } from "../input/files.js";

const read = (text, options) => readSuite(yaml(text), options).definition;
const suite = (fields, head = "") => `name: S\ntestCases:\n  - {name: a, streamType: unary, ${fields}}\n${head}`;

test("the short forms mean what the long ones do", () => {
  const short = `
name: S
mode: server
testCases:
  - name: a
    streamType: server-stream
    requestHeaders: {x-a: 1, x-b: [p, q]}
    requestMessages:
      - responseDefinition: {responseData: [{text: hi}, {repeat: YQ, times: 2}], error: {code: not_found}}
    rawRequest: {unary: {binaryMessage: {requestData: {hex: ff}}}}`;
  const long = `
name: S
mode: TEST_MODE_SERVER
test_cases:
  - request:
      testName: a
      service: connectrpc.conformance.v1.ConformanceService
      method: ServerStream
      streamType: STREAM_TYPE_SERVER_STREAM
      requestHeaders: [{name: x-a, value: ["1"]}, {name: x-b, value: [p, q]}]
      requestMessages:
        - "@type": &type type.googleapis.com/connectrpc.conformance.v1.ServerStreamRequest
          responseDefinition: {responseData: [aGk=, WVFZUQ==], error: {code: 5}}
      rawRequest: {unary: {binaryMessage: {"@type": *type, requestData: /w==}}}`;
  expect(read(short)).toEqual(read(long));
  expect(read(short).testCases[0].request.method).toBe("ServerStream");
});

test("a named method gives the type of its messages, and a raw response holds replies", () => {
  const named = read(suite("service: s, method: IdempotentUnary, requestMessages: [{}]"));
  expect(named.testCases[0].request.requestMessages[0].typeUrl).toMatch(/\.IdempotentUnaryRequest$/);
  const fields =
    "expectedResponse: {}, requestMessages: [{responseDefinition: {rawResponse: {unary: {binaryMessage: {}}}}}]";
  const [message] = read(suite(fields, "mode: client")).testCases[0].request.requestMessages;
  const { body } = anyUnpack(message, conformanceRegistry).responseDefinition.rawResponse;
  expect(body.value.data.value.typeUrl).toMatch(/\.UnaryResponse$/);
});

test("a case takes the level, rule and axes that it lacks from its suite", () => {
  const head = "level: should\nrule: theirs\naxes: [tls]";
  expect(read(suite("", head)).testCases[0]).toMatchObject({ level: Level.SHOULD, rule: "theirs", axes: [Axis.TLS] });
  const own = read(suite("level: parity, rule: mine, axes: [none]", head)).testCases[0];
  expect(own).toMatchObject({ level: Level.PARITY, rule: "mine", axes: [Axis.NONE] });
  expect(read(suite("")).testCases[0].level).toBe(Level.MUST);
});

test("where rules are needed, only a parity case may lack one", () => {
  expect(() => read(suite("level: should"), { needsRules: true })).toThrow('3:5: "a" names no rule');
  expect(read(suite("level: parity"), { needsRules: true }).testCases).toHaveLength(1);
});

const PROTO = "relevantCodecs: [proto]";
const padded = (size) => suite(`requestMessages: [{}], expandRequests: [{sizeRelativeToLimit: ${size}}]`, PROTO);

test("messages are padded or cut to their exact size", () => {
  const messages = "requestMessages: [{}, {requestData: {repeat: a, times: 300000}}, {}]";
  const sizes = "expandRequests: [{sizeRelativeToLimit: 1}, {sizeRelativeToLimit: -204700}, {}]";
  const { request } = read(suite(`${messages}, ${sizes}`, PROTO)).testCases[0];
  expect(request.requestMessages.map(({ value }) => value.length)).toEqual([204_801, 100, 0]);
});

const RAW_RESPONSE = "requestMessages: [{responseDefinition: {rawResponse: {}}}]";

test.each([
  ["", "1:1: expected a suite"],
  ["testCases: [{name: a, streamType: unary}]", "the suite has no name"],
  ["name: S\ntestCases: []", "2:1: the suite needs one list of testCases"],
  ["name: S\ntestcases: [{}]", 'Did you mean "testCases"?'],
  ["name: S\ntestCases:\n  - streamType: unary", "3:5: the case has no name"],
  ["name: S\ntestCases:\n  - name: a", "3:5: the case has no streamType"],
  [
    "name: S\ntestCases:\n  - name: a\n    streamTyp: unary",
    '4:5: unknown key "streamTyp" in a case. Did you mean "streamType"?',
  ],
  ["name: S\ntestCases: [{for: 2, name: a, streamType: unary}]", 'already has a case named "a"'],
  [suite("request: {testName: b}"), "give only one of"],
  [suite("level: shuold"), 'Did you mean "should"?'],
  [suite("method: Unary"), "both service and method"],
  [suite("rawRequest: {}"), "3:34: rawRequest needs a suite with mode"],
  [suite(`${RAW_RESPONSE}, expectedResponse: {}`, "mode: server"), "rawResponse needs a suite with mode"],
  [suite(RAW_RESPONSE, "mode: client"), "needs an expectedResponse"],
  [suite("requestMessages: [{}], expandRequests: [{}]"), "relevantCodecs"],
  [suite("expandRequests: [{}]", PROTO), "more entries"],
  [padded(-204_801), "no length of requestData"],
  [padded(130 - 204_800), "makes the message 130 bytes long"],
  [padded(2_000_000_000), "64 MiB"],
  [suite("axes: [none, codec]"), "cannot stand beside"],
  [suite("", "reliesOnTlsClientCerts: true"), "4:1: client certificates need reliesOnTls"],
  [suite("", "reliesOnConnectGet: true"), "reliesOnConnectGet needs relevantProtocols"],
  [suite("", "connectVersionMode: require"), "connectVersionMode needs relevantProtocols"],
])("refuses %j", (text, message) => {
  expect(() => read(text)).toThrow(message);
});

test("suite files end in .yaml and have distinct names", () => {
  const [first, second, other] = ["1.YAML", "2.yaml", "3.txt"].map((name) => saved(name, suite("")));
  expect(readSuites([first, first])).toMatchObject([{ file: first, further: false }]);
  expect(() => readSuites([first, second])).toThrow(`${second}:1:1: ${first} already has a suite named "S"`);
  expect(() => readSuites([other])).toThrow('must end in ".yaml"');
});
