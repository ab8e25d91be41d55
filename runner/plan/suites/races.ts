// What in a scripted call load can change.
import type { ClientCompatRequest } from "../../gen/connectrpc/conformance/v1/client_compat_pb.js";
import type { TestCase } from "../../gen/connectrpc/conformance/v1/suite_pb.js";
import { CutKind } from "../../gen/rpcparity/v1/wire_pb.js";
import type { Race } from "../../recording/records.js";

/** Long before a call is this late, it counts as hung. */
const BEYOND_LATENESS_MS = 30_000;

/** `scriptedMs` is how long the case itself makes the call take. */
export function racesOf(
  { serverScript }: TestCase,
  { cancel, timeoutMs = Number.POSITIVE_INFINITY, clientScript }: ClientCompatRequest,
  { scriptedMs, mayBeRefused }: { scriptedMs: number; mayBeRefused: boolean },
): Race[] {
  const cuts = [clientScript?.body?.cut, serverScript?.body?.cut];
  const races: Record<Race, unknown> = {
    interruption: cancel ?? timeoutMs < scriptedMs + BEYOND_LATENESS_MS,
    // A server may refuse an upload, or a certificate, and close the connection while the client is still writing.
    break: mayBeRefused || clientScript?.certificate || cuts.some((cut) => cut && cut.kind > CutKind.END),
    parting: serverScript?.parting,
  };
  return (Object.keys(races) as Race[]).filter((race) => races[race]);
}

/** Whether something is judged by a clock: what is left of a deadline, when messages arrive, or how long a wait is. */
export function isTimed({ serverScript }: TestCase, { timeoutMs, clientScript }: ClientCompatRequest): boolean {
  return (
    timeoutMs !== undefined ||
    Boolean(serverScript?.hold || serverScript?.expectRequestGapMs) ||
    Boolean(clientScript?.expectIncremental || clientScript?.expectEarlyHeaders)
  );
}
