import type { ClientCompatResponse } from "../../gen/connectrpc/conformance/v1/client_compat_pb.js";

/** The scheduler passes it on, and never looks into it. */
export type Answer = ClientCompatResponse;

/** How the client's part of a job ended. */
export type JobEnd =
  | { kind: "answered"; attempt: string; response: Answer }
  | { kind: "hung"; waitedMs: number; lastLog: string | undefined }
  | { kind: "errored"; message: string; unsent: boolean };

/** One run, as a client process sees it. */
export interface Job {
  /** How long the case itself keeps the call waiting. */
  scriptedMs: number;
  /** Whether a call between the same client and server has hung. */
  followsHang(): boolean;
  /** Gives the request under a name that no earlier attempt has had. */
  nextAttempt(): { name: string; frame: Buffer };
  end(end: JobEnd): void;
}

/** A call that mostly waits costs nothing while it does, so it is sent early and soon stops counting as load. */
export function isDelayed({ scriptedMs }: Pick<Job, "scriptedMs">): boolean {
  return scriptedMs >= 50;
}
