// The steps of the contract, for each role.
import { toBinary } from "@bufbuild/protobuf";
import { codeName } from "../contract/codes.js";
import { MAX_PORT } from "../contract/constants.js";
import { encodeFrame } from "../contract/frames.js";
import {
  type ClientCompatResponse,
  ClientCompatResponseSchema,
} from "../gen/connectrpc/conformance/v1/client_compat_pb.js";
import {
  ServerCompatRequestSchema,
  type ServerCompatResponse,
  ServerCompatResponseSchema,
} from "../gen/connectrpc/conformance/v1/server_compat_pb.js";
import { InputError, quote } from "../input/input-error.js";
import { within } from "../process/wait.js";
import { RequestEncoder, serverRequest } from "../subjects/programs/processes/requests.js";
import { ServerProcess } from "../subjects/programs/processes/server-process.js";
import type { ContractCheck } from "./contract-check.js";
import { decoded, firstAnswer, KEEP_SERVING } from "./first-answer.js";
import type { Probe } from "./probe.js";

/** Long enough for a server that stops at the end of its stdin to do so. */
const LINGER_MS = 300;

export async function checkServer(check: ContractCheck): Promise<void> {
  const { call, passed } = check;
  const hasPort = ({ port }: ServerCompatResponse): boolean => port > 0 && port <= MAX_PORT;
  const { probe, answer: address } = await firstAnswer(check, {
    frame: encodeFrame(toBinary(ServerCompatRequestSchema, serverRequest(call, {}, {}))),
    answerSchema: ServerCompatResponseSchema,
    closesStdin: true,
    identifiesRole: hasPort,
  });
  if (!hasPort(address)) {
    const advice = "listen first, then give the port that the system chose";
    throw probe.fault(`said that it listens on port ${address.port}`, advice);
  }
  const answer = await callFromReference(check, address);
  const exit = await within(LINGER_MS, probe.child.exited);
  if (exit?.clean) throw probe.fault(`${exit.description} while it should serve`, KEEP_SERVING);
  if (exit) throw probe.fault(`${exit.description} at its first call`, "its stderr may say why", true);
  passed.push("keeps serving after the end of its stdin");
  if (!answer) {
    throw probe.fault(
      `left a call on ${call.run.at.transport} unanswered for ${check.limitText}`,
      "check that the server is accepting calls on the port that it names, and that nothing blocks it",
    );
  }
  checkResult(check, probe, answer, {
    failed: "serve connectrpc.conformance.v1.ConformanceService, and listen before naming the port",
    noEcho: "put the request's headers, its timeout and its messages, packed as Any, into payload.request_info",
  });
  const stopped = await probe.child.stop();
  if (!stopped.clean) {
    const advice = "exit with 0 on SIGTERM, without waiting for open connections";
    throw probe.fault(`was asked to stop, and ${stopped.description}`, advice);
  }
  passed.push("stops on SIGTERM");
}

async function callFromReference(
  check: ContractCheck,
  address: ServerCompatResponse,
): Promise<ClientCompatResponse | undefined> {
  const client = check.start(check.reference);
  client.child.stdin.write(requestFrame(check, address));
  await client.settle(check.limitMs);
  return client.frames[0] && decoded(ClientCompatResponseSchema, client.frames[0]);
}

export async function checkClient(check: ContractCheck): Promise<void> {
  await using server = new ServerProcess(check.reference, false, {});
  const address = await server.listen(serverRequest(check.call, {}, {}));
  if (typeof address === "string") throw new InputError(address);
  const { call, passed } = check;
  const { probe, answer } = await firstAnswer(check, {
    frame: requestFrame(check, address),
    answerSchema: ClientCompatResponseSchema,
    closesStdin: false,
    identifiesRole: ({ testName, result }) => testName === call.run.name || result.case !== undefined,
  });
  const { child } = probe;
  if (answer.testName !== call.run.name) {
    const what = answer.testName ? `answered with the test_name ${quote(answer.testName)}` : "left test_name empty";
    throw probe.fault(what, "copy test_name from the request: answers are matched by it, in any order");
  }
  passed.push("copies test_name");
  checkResult(check, probe, answer, {
    failed: "call the request's host and port with its protocol, HTTP version and codec, and send all request_headers",
    noEcho: "report each reply's payload whole, with its request_info",
  });
  child.stdin.end();
  const exit = await within(check.limitMs, child.exited);
  if (probe.frames.length > 1 || probe.frameError || probe.decoder.progress) {
    const what = probe.frameError ?? "wrote more than one answer to one request";
    throw probe.fault(what, "write one frame per request and nothing else to stdout");
  }
  if (!exit?.clean) {
    const what = exit?.description ?? `was still running ${check.limitText}`;
    const advice = "at the end of stdin, finish the open calls, close the connections and exit with 0";
    throw probe.fault(`${what} after the end of its stdin`, advice);
  }
  passed.push("exits with 0 at the end of its stdin");
}

function requestFrame({ call }: ContractCheck, address: ServerCompatResponse): Buffer {
  return new RequestEncoder(address, {}, {}).frame(call, call.run.name);
}

function checkResult(
  { call, passed }: ContractCheck,
  probe: Probe,
  { result }: ClientCompatResponse,
  advice: { failed: string; noEcho: string },
): void {
  const unary = `a unary call on ${call.run.at.transport}`;
  if (result.case === undefined) {
    throw probe.fault("answered with neither a response nor an error", "set `response` to what it saw");
  }
  if (result.case === "error") {
    throw probe.fault(`could not make ${unary}: ${result.value.message}`, advice.failed, true);
  }
  const { error, payloads } = result.value;
  if (error) {
    throw probe.fault(`failed ${unary}: ${codeName(error.code)}: ${error.message}`, advice.failed, true);
  }
  passed.push(`completes ${unary}`);
  if (!payloads[0]?.requestInfo?.requests.length) {
    throw probe.fault("gave a reply without request info", advice.noEcho);
  }
  passed.push("gives the request info");
}
