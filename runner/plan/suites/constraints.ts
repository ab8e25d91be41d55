// What a suite has to satisfy beyond its schema.
import { Codec, Protocol, StreamType } from "../../gen/connectrpc/conformance/v1/config_pb.js";
import { type TestCase, type TestSuite, TestSuite_TestMode } from "../../gen/connectrpc/conformance/v1/suite_pb.js";
import { Axis } from "../../gen/rpcparity/v1/case_pb.js";
import { Level } from "../../gen/rpcparity/v1/wire_pb.js";
import { hasRawResponse } from "./script.js";

/** `path` leads from the suite or case to the field at fault. */
export type Constraint = readonly [broken: boolean, path: readonly string[], message: string];

function isOnly<Value>(list: readonly Value[], value: Value): boolean {
  return list.length === 1 && list[0] === value;
}

function axesConstraint(axes: readonly Axis[]): Constraint {
  return [axes.includes(Axis.NONE) && axes.length > 1, ["axes"], '"none" cannot stand beside other axes.'];
}

export function suiteConstraints(suite: TestSuite): Constraint[] {
  const beyondConnect = !isOnly(suite.relevantProtocols, Protocol.CONNECT);
  const connectOnly = "needs relevantProtocols: [PROTOCOL_CONNECT].";
  return [
    [suite.name === "", ["name"], "the suite has no name."],
    [
      suite.reliesOnTlsClientCerts && !suite.reliesOnTls,
      ["reliesOnTlsClientCerts"],
      "client certificates need reliesOnTls.",
    ],
    [suite.reliesOnConnectGet && beyondConnect, ["reliesOnConnectGet"], `reliesOnConnectGet ${connectOnly}`],
    [suite.connectVersionMode !== 0 && beyondConnect, ["connectVersionMode"], `connectVersionMode ${connectOnly}`],
    axesConstraint(suite.axes),
  ];
}

export function caseConstraints(testCase: TestCase, { mode, relevantCodecs, level }: TestSuite): Constraint[] {
  const { request, expandRequests } = testCase;
  const rawResponse = hasRawResponse(testCase);
  const messages = ["request", "requestMessages"];
  return [
    [!request?.testName, ["request"], "the case has no name (testName)."],
    [
      !request?.streamType || !(request.streamType in StreamType),
      ["request", "streamType"],
      "the case has no streamType, or none that exists.",
    ],
    [!request?.service !== !request?.method, ["request"], "give both service and method, or neither."],
    [
      request?.rawRequest !== undefined && mode !== TestSuite_TestMode.SERVER,
      ["request", "rawRequest"],
      "rawRequest needs a suite with mode: TEST_MODE_SERVER.",
    ],
    [
      rawResponse && mode !== TestSuite_TestMode.CLIENT,
      messages,
      "rawResponse needs a suite with mode: TEST_MODE_CLIENT.",
    ],
    [
      rawResponse && !testCase.expectedResponse && (testCase.level || level) !== Level.PARITY,
      messages,
      "a case with rawResponse needs an expectedResponse.",
    ],
    [
      expandRequests.length > 0 && !isOnly(relevantCodecs, Codec.PROTO),
      ["expandRequests"],
      "expandRequests needs a suite with relevantCodecs: [CODEC_PROTO].",
    ],
    [
      expandRequests.length > (request?.requestMessages.length ?? 0),
      ["expandRequests"],
      "expandRequests has more entries than there are requestMessages.",
    ],
    axesConstraint(testCase.axes),
  ];
}
