// A case of a suite, made ready to be sent and to be judged.
import { create, toBinary } from "@bufbuild/protobuf";
import { codeName } from "../../contract/codes.js";
import { OWN_CONNECTION_HEADER, REPEAT_HEADER, SERVER_SCRIPT_HEADER } from "../../contract/constants.js";
import {
  type ClientCompatRequest,
  ClientCompatRequestSchema,
} from "../../gen/connectrpc/conformance/v1/client_compat_pb.js";
import { StreamType } from "../../gen/connectrpc/conformance/v1/config_pb.js";
import { HeaderSchema } from "../../gen/connectrpc/conformance/v1/service_pb.js";
import type { TestCase } from "../../gen/connectrpc/conformance/v1/suite_pb.js";
import { CutKind, Level as LevelNumber, Parting, ServerScriptSchema } from "../../gen/rpcparity/v1/wire_pb.js";
import type { Payload } from "../../recording/observation.js";
import type { CaseRecord, Expectation, JournalExpectation, Level, ScriptedCall } from "../../recording/records.js";
import { INPUT_ENDS, ScriptedCallReader } from "../../recording/scripted-call.js";
import type { Extension, Role } from "../implementations/implementation.js";
import { deriveResult } from "./expectation.js";
import { endangersConnection } from "./own-connection.js";
import { isTimed, racesOf } from "./races.js";
import { type Script, scriptOf } from "./script.js";
import type { Suite } from "./suite-file.js";

export interface ScriptedCase {
  record: CaseRecord;
  testCase: TestCase;
  request: ClientCompatRequest;
  /** The request less its name and setting. */
  encodedRequest: Uint8Array;
  /** The longest that its delays can keep the call waiting. */
  scriptedMs: number;
  /** The server closes the connection, or stops it from taking more calls. */
  breaksConnection: boolean;
  /** The server disconnects or shuts down after a first call, and what is judged is a second. */
  calledTwice: boolean;
  reader: ScriptedCallReader;
  needs: Record<Role, Extension[]>;
}

/** A cancel closer than this to another step of the client may change places with it. */
const ABRUPT_CANCEL_MS = 50;
const DERIVED_RULE = "the client sees what the handler was scripted to send";

const STREAM_TYPES: Partial<Record<StreamType, ScriptedCall["streamType"]>> = {
  [StreamType.CLIENT_STREAM]: "client-stream",
  [StreamType.SERVER_STREAM]: "server-stream",
  [StreamType.HALF_DUPLEX_BIDI_STREAM]: "half-duplex",
  [StreamType.FULL_DUPLEX_BIDI_STREAM]: "full-duplex",
};

export function caseName({ definition }: Suite, { request }: TestCase): string {
  return `${definition.name}/${request?.testName}`;
}

export function scriptedCase(suite: Suite, testCase: TestCase): ScriptedCase {
  const request = testCase.request as ClientCompatRequest;
  const streamType = STREAM_TYPES[request.streamType] ?? "unary";
  const script = scriptOf(request, streamType === "unary" || streamType === "client-stream");
  const reader = new ScriptedCallReader(`${request.service}/${request.method}`, request.requestMessages);
  const { cancel, timeoutMs, requestDelayMs, readStall, clientScript, rawRequest } = request;
  const timing = cancel?.cancelTiming;
  const cancelAfterMs = timing?.case === "afterCloseSendMs" ? timing.value : 0;
  const handMade = {
    client: Boolean(rawRequest ?? clientScript),
    server: script.raw || Boolean(testCase.serverScript),
  };
  const sizeLimited = suite.definition.reliesOnMessageReceiveLimit || testCase.expandRequests.length > 0;
  const replyDelays = script.delayMs * Math.max(1, script.data.length);
  const scriptedMs =
    requestDelayMs * request.requestMessages.length +
    Math.max(replyDelays, cancelAfterMs) +
    (readStall?.durationMs ?? 0);
  const expectation = expectationOf(testCase, request, script, reader, suite);
  const mayBeRefused = sizeLimited && (expectation === undefined || expectation.error !== undefined);
  const races = racesOf(testCase, request, { scriptedMs, mayBeRefused });
  const record: CaseRecord = {
    name: caseName(suite, testCase),
    suite: suite.definition.name,
    subject: suite.definition.subject || suite.definition.name,
    source: suite.sources?.get(testCase),
    call: {
      streamType,
      timeoutMs,
      exactTimeout: clientScript?.timeoutHeader === undefined ? undefined : true,
      abruptCancel: cancelsAbruptly(request),
      races,
      raw: script.raw || rawRequest !== undefined,
      sizeLimited,
      scriptedErrorCode: script.error && codeName(script.error.code),
      requestHeaderNames: request.requestHeaders.map(({ name }) => name.toLowerCase()),
    },
    expectation,
    expectedJournal: journalExpectationOf(testCase),
    timingSensitive: races.length > 0 || isTimed(testCase, request),
  };
  const extensions = (wire: boolean, flowControl: boolean): Extension[] => [
    ...(wire ? (["wire"] as const) : []),
    ...(flowControl ? (["flow-control"] as const) : []),
  ];
  return {
    record,
    testCase,
    request,
    encodedRequest: toBinary(ClientCompatRequestSchema, withDirections(request, testCase, script)),
    scriptedMs,
    breaksConnection: breaksConnection(testCase),
    calledTwice: Boolean(testCase.serverScript?.parting),
    reader,
    needs: {
      client: extensions(handMade.client, readStall !== undefined),
      server: extensions(handMade.server, testCase.repeatResponses > 0),
    },
  };
}

/** A client carries on after its cancel, so one made during an upload races with the half-close that follows. */
function cancelsAbruptly({ cancel, streamType, requestDelayMs }: ClientCompatRequest): boolean {
  if (!cancel) return false;
  const timing = cancel.cancelTiming;
  if (timing.case === "afterNumResponses" && streamType !== StreamType.FULL_DUPLEX_BIDI_STREAM) return false;
  const duringUpload = timing.case === "afterNumResponses" || timing.case === "beforeCloseSend";
  return (duringUpload ? requestDelayMs : (timing.value ?? 0)) < ABRUPT_CANCEL_MS;
}

function breaksConnection({ serverScript }: TestCase): boolean {
  const kind = serverScript?.body?.cut?.kind;
  return serverScript?.gracefulGoaway === true || kind === CutKind.DISCONNECT || kind === CutKind.GOAWAY;
}

/** Directions for the programs travel as request headers, which every client passes on. */
function withDirections(
  request: ClientCompatRequest,
  { serverScript, repeatResponses }: TestCase,
  script: Script,
): ClientCompatRequest {
  // A second call has to meet the first one's connection. After a shutdown, a kept channel would only go on redialling.
  const sharesConnection = serverScript?.parting === Parting.DISCONNECT || serverScript?.parting === Parting.GOAWAY;
  const ownConnection = !sharesConnection && (serverScript !== undefined || endangersConnection(request, script));
  const directions = Object.entries({
    [SERVER_SCRIPT_HEADER]:
      serverScript && toBinary(ServerScriptSchema, serverScript).toBase64({ alphabet: "base64url", omitPadding: true }),
    [REPEAT_HEADER]: repeatResponses > 0 && String(repeatResponses),
    [OWN_CONNECTION_HEADER]: ownConnection && "1",
  }).flatMap(([name, value]) => (value ? [create(HeaderSchema, { name, value: [value] })] : []));
  return { ...request, testName: "", requestHeaders: [...request.requestHeaders, ...directions] };
}

function levelOf(level: LevelNumber, otherwise: Level): Level {
  return level === LevelNumber.UNSPECIFIED ? otherwise : (LevelNumber[level].toLowerCase() as Level);
}

function expectationOf(
  testCase: TestCase,
  request: ClientCompatRequest,
  script: Script,
  reader: ScriptedCallReader,
  { further }: Suite,
): Expectation | undefined {
  const level = levelOf(testCase.level, "must");
  if (level === "parity") return undefined;
  const data = Array.from({ length: testCase.repeatResponses || 1 }, () => script.data);
  const result = testCase.expectedResponse ?? deriveResult(request, { ...script, data: data.flat() });
  const { headers, messages, trailers, error, httpStatus } = reader.call(result);
  const codeLevel = levelOf(testCase.codeLevel, level);
  return {
    level,
    rule: testCase.rule || (testCase.expectedResponse ? "the suite's expected response" : DERIVED_RULE),
    headers,
    messages: messages as Payload[],
    trailers,
    error: error && {
      codes: [error.code, ...testCase.otherAllowedErrorCodes.map(codeName)],
      codeLevel,
      libraryMade: (further && codeLevel === "parity" && !script.error) || undefined,
      message: result.error?.message,
      messageHolds: testCase.errorMessageHolds || undefined,
      details: error.details,
    },
    httpStatus,
  };
}

function journalExpectationOf({ expectedJournal: journal, level, rule }: TestCase): JournalExpectation | undefined {
  return (
    journal && {
      level: levelOf(journal.level, levelOf(level, "must")),
      rule: journal.rule || rule,
      ran: journal.handlerRan,
      cancelled: journal.cancelled,
      inputEnd: INPUT_ENDS[journal.inputEnd],
      maxResponsesSent: journal.maxResponsesSent,
    }
  );
}
