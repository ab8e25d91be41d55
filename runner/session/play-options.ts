import type { Readable } from "node:stream";
import type { Credentials } from "../contract/certificates.js";
import type { PlannedCall } from "../plan/runs/planned-call.js";

export interface PlayOptions {
  /** Overlook what connectconformance overlooks in a program's conduct. */
  compat?: boolean;
  /** Have the reference sides keep the HTTP exchange. */
  trace?: boolean;
  /** Of the reference server's journals, only the complaints will be read. */
  briefJournals?: boolean;
  /** A strict limit on server processes. Left out, a server that is only waiting does not count. */
  maxServers?: number;
  /** Leave servers running for the cases that are still to come. Those that repeats start always are. */
  keepServers?: boolean;
  /** A strict limit on calls in flight. */
  parallel?: number;
  /** The most copies of one client program. */
  clientProcesses?: number;
  /** Wait for programs for ever, as when one is stopped in a debugger. */
  noTimeLimits?: boolean;
  /** Where the reference server listens, and with what key pair. */
  bind?: { host?: string; port?: number; credentials?: Credentials };
  /** Given each program's stderr, to pass it on. */
  echoStderr?: (label: string, stderr: Readable) => void;
  /** Called as each server starts, and as each call is sent and answered. */
  log?: {
    server(calls: [PlannedCall, ...PlannedCall[]]): void;
    call?(event: "sent" | "answered", name: string): void;
  };
}
