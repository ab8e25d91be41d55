import type { Recipe } from "../../process/recipe.js";
import type { BlindSpot } from "../../recording/records.js";
import type { ConfigSetting } from "./settings.js";

export type Role = "client" | "server";

export const EXTENSIONS = ["journal", "in-process", "flow-control", "reuse", "wire"] as const;
export type Extension = (typeof EXTENSIONS)[number];

/** Where a server listens that the runner did not start. */
export interface ServerLocation {
  origin: string;
  tls: boolean;
  /** PEM text. Left out, the system's authorities are trusted. */
  ca?: string;
}

/** A client or server program, and all that the runner knows of it. */
export interface Implementation extends Recipe {
  role: Role;
  version?: string;
  /** Everything that it can be tested under. */
  settings(): ConfigSetting[];
  extensions: ReadonlySet<Extension>;
  /** A client in which a call that hangs holds up no other. */
  concurrent: boolean;
  /** It takes the place of a reference side where connectconformance uses grpc-go. */
  standIn: boolean;
  /** It runs only when it is named. */
  onRequest: boolean;
  builtIn: boolean;
  blindSpots: BlindSpot[];
  cannotRun?: { covers(caseName: string): boolean; reason: string }[];
  /** Set for a server that is already running, whose command is then not used. */
  location?: ServerLocation;
  waiverFile?: string;
  /** The waiver file of the built-in implementation which it is built on. */
  borrowedWaiverFile?: string;
}

/** The reference sides are those that work at the level of the wire. */
export function isReference({ extensions }: Implementation): boolean {
  return extensions.has("wire");
}

/** A program written for connectconformance, of which nothing is known but its features. */
export function programFromCommand(role: Role, command: string[], settings: ConfigSetting[]): Implementation {
  return {
    role,
    name: "under-test",
    command,
    env: {},
    toolchain: [],
    settings: () => settings,
    extensions: new Set(),
    concurrent: false,
    standIn: false,
    onRequest: false,
    builtIn: false,
    blindSpots: [],
  };
}
