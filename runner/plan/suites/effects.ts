// The keys of a case that would have no effect. Each constraint involves a key that connectconformance does not have,
// so a file written for that tool breaks none.
import { StreamType } from "../../gen/connectrpc/conformance/v1/config_pb.js";
import type { TestCase, TestSuite } from "../../gen/connectrpc/conformance/v1/suite_pb.js";
import { Level } from "../../gen/rpcparity/v1/wire_pb.js";
import type { Constraint } from "./constraints.js";
import { scriptOf } from "./script.js";

/** `testCase` has its level from the suite already. */
export function effectConstraints(testCase: TestCase, suite: TestSuite): Constraint[] {
  return [
    ...expectationConstraints(testCase),
    ...journalConstraints(testCase),
    ...callConstraints(testCase),
    ...listConstraints(testCase, suite),
  ];
}

function noEffect(broken: unknown, path: string[], when: string): Constraint {
  return [Boolean(broken), path, `${path.at(-1)} has no effect ${when}.`];
}

function expectationConstraints(testCase: TestCase): Constraint[] {
  const { request, level, expectedResponse, otherAllowedErrorCodes, errorMessageHolds, codeLevel } = testCase;
  if (level === Level.PARITY) {
    const keys = {
      expectedResponse,
      otherAllowedErrorCodes: otherAllowedErrorCodes.length,
      errorMessageHolds,
      codeLevel,
    };
    const when = "at level parity, which has no expected answer. Remove it, or give the case the level must or should";
    return Object.entries(keys).map(([key, value]) => noEffect(value, [key], when));
  }
  const endsWell = (): boolean => !(expectedResponse ?? (request && scriptOf(request, false)))?.error;
  return [
    noEffect(errorMessageHolds && endsWell(), ["errorMessageHolds"], "where the call is not expected to fail"),
    noEffect(expectedResponse?.journal, ["expectedResponse", "journal"], "here. Use expectedJournal"),
    noEffect(expectedResponse?.wire, ["expectedResponse", "wire"], "in an expected response"),
  ];
}

function journalConstraints({ expectedJournal: journal, level }: TestCase): Constraint[] {
  if (!journal) return [];
  const ofHandler = [journal.cancelled, journal.inputEnd || undefined, journal.maxResponsesSent];
  const saysMore = ofHandler.some((value) => value !== undefined);
  const path = ["expectedJournal"];
  return [
    noEffect(
      (journal.level || level) === Level.PARITY,
      path,
      "at level parity. Give it a `level` of its own: must or should",
    ),
    noEffect(journal.handlerRan === undefined && !saysMore, path, "while it expects nothing"),
    [journal.handlerRan === false && saysMore, path, "a handler that has not run has nothing else to expect of."],
  ];
}

function callConstraints({ request, repeatResponses }: TestCase): Constraint[] {
  const { streamType, inProcess, trace } = request ?? {};
  return [
    noEffect(
      repeatResponses && streamType !== StreamType.SERVER_STREAM,
      ["repeatResponses"],
      "outside a server stream",
    ),
    noEffect(inProcess, ["request", "inProcess"], "in a suite, as the runner sets it for each run"),
    noEffect(trace, ["request", "trace"], "in a suite. Use --trace"),
  ];
}

function listConstraints(testCase: TestCase, suite: TestSuite): Constraint[] {
  const lists: [key: string, own: number[], inherited: number[]][] = [
    ["protocols", testCase.protocols, suite.relevantProtocols],
    ["httpVersions", testCase.httpVersions, suite.relevantHttpVersions],
    ["codecs", testCase.codecs, suite.relevantCodecs],
    ["compressions", testCase.compressions, suite.relevantCompressions],
  ];
  return lists.map(([key, own, inherited]) => [
    own.length > 0 && inherited.length > 0 && !own.some((value) => inherited.includes(value)),
    [key],
    `${key} has nothing in common with the suite's list, so the case would never run.`,
  ]);
}
