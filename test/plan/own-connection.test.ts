import { fromBinary } from "@bufbuild/protobuf";
import { expect, test } from "vitest";
import { ClientCompatRequestSchema } from "../../runner/gen/connectrpc/conformance/v1/client_compat_pb.js";
import { scriptedCase } from "../../runner/plan/suites/scripted-case.js";
import { readSuite } from "../../runner/plan/suites/suite-file.js";
import { yaml } from "../input/files.js";

const answering = (definition) => `requestMessages: [{responseDefinition: ${definition}}]`;

test.each([
  [false, answering("{responseData: {repeat: a, times: 70000}}")],
  [true, answering("{error: {code: aborted, message: {repeat: a, times: 9000}}}")],
  [true, `${answering("{rawResponse: {headers: {Grpc-Encoding: knot}}}")}, expectedResponse: {}`],
  [true, "requestMessages: [{}], requestHeaders: {x-a: {repeat: a, times: 9000}}"],
  [true, "requestMessages: [{requestData: {repeat: a, times: 201Ki}}]"],
  [true, `${answering('{rawResponse: {trailers: {x-a-bin: "AA,AA"}}}')}, expectedResponse: {}`],
  [true, `${answering("{rawResponse: {trailers: {grpc-status: fine}}}")}, expectedResponse: {}`],
  [true, 'requestMessages: [{}], requestHeaders: {x-a-bin: "AA,AA"}'],
  [false, "requestMessages: [{}], requestHeaders: {x-a-bin: [AA, AA==]}"],
  [true, "requestMessages: [{}], serverScript: {}"],
])("a call is marked for a connection of its own (%s): %s", (marked, fields) => {
  const suite = readSuite(yaml(`name: S\nmode: client\ntestCases: [{name: a, streamType: unary, ${fields}}]`));
  const { encodedRequest } = scriptedCase(suite, suite.definition.testCases[0]);
  const { requestHeaders } = fromBinary(ClientCompatRequestSchema, encodedRequest);

  expect(requestHeaders.some(({ name }) => name === "x-parity-own-connection")).toBe(marked);
});
