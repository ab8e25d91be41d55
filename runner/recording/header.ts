import type { BlindSpot } from "./records.js";
import type { Waiver, Where } from "./waiver.js";

export const FORMAT = "rpc-parity-recording";
export const FORMAT_VERSION = 1;

/** The command that made a recording, less its filters and outputs, cut where `--run` belongs. */
export interface Invocation {
  before: string[];
  after: string[];
}

export interface ProgramRecord {
  role: "client" | "server";
  name: string;
  version?: string;
  /** It is there for others to be tested against, as the reference sides are. */
  partner?: boolean;
}

/** How the runs are to be judged. */
export interface Rules {
  waivers: Waiver[];
  blindSpots: BlindSpot[];
  /** `should` fails like `must`. */
  strict: boolean;
  /** Keep to connectconformance's comparisons: every case binds, and there is no parity. */
  compat: boolean;
  /** A server is under test, and may end a call at its deadline by resetting the HTTP/2 stream. */
  cancelStandsForDeadline: boolean;
  /** The cases that a waiver can name are all in the plan, so one that names none is stale. */
  wholePlan: boolean;
  /** The programs and transports that the project has, whether or not they are in this run. */
  knownNames?: Where;
}

/** What a run is made of, apart from its cases. */
export interface RunDescription {
  invocation: Invocation;
  /** The config or feature file that was used, or null if none was. Older recordings do not say. */
  config?: string | null;
  programs: ProgramRecord[];
  rules: Rules;
  /** Where a new waiver goes. Absent in connectconformance's form of the command, which has its own lists. */
  waiverFile?: string;
  /** How many runs `--run` and `--skip` kept out of the plan. */
  leftOut?: number;
}

export interface Shard {
  /** From 1. */
  index: number;
  count: number;
  /** A digest of the whole plan. */
  plan: string;
  /** Where in the whole plan each of its cases stands. */
  positions: number[];
}

/** The first line of a recording. */
export interface Header extends RunDescription {
  format: typeof FORMAT;
  version: number;
  toolVersion: string;
  node: string;
  platform: string;
  startedAt: string;
  /** How many cases follow, so that a plan cut short is noticed. */
  caseCount: number;
  shard?: Shard;
  /** A FileDescriptorSet of the schemas that were called, in base64. */
  descriptors: string;
}
