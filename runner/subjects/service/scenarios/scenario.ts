// A scenario as it is played, whether a suite file or a generator made it.
import type { DescMethod, Message } from "@bufbuild/protobuf";
import type { InputError } from "../../../input/input-error.js";
import type { Recipe } from "../../../process/recipe.js";
import type { Json, JsonObject, Path } from "../../../recording/json.js";
import type { UserNormaliser } from "../../../recording/records.js";

/** What each `${name}` stands for at one point of one run. */
export type Values = ReadonlyMap<string, Json>;
export type Template<Result> = (values: Values) => Result;

/** By name in lower case. Null removes a header that an outer level gives. */
export type HeaderValues = Record<string, string | null>;

/** Each environment variable that is used, with the error for when it is not set. */
export type EnvironmentUses = Map<string, () => InputError>;

export const ANY_CODE = "any";

/** Stands in an expected reply for a map that has to be empty. Any other `{}` there leaves every field free. */
export const EMPTY_MAP: JsonObject = Object.freeze({});

export interface Expected {
  /** `ok`, an error code, or `any`. */
  code: string;
  errorMessage?: string;
  /** Some headers or trailers. Null says that one is absent. */
  headers?: HeaderValues;
  /** Some fields of the last reply. */
  reply?: Json;
  /** Some fields of each reply. */
  replies?: Json[];
}

export type Capture = { variable: string } & ({ path: Path } | { header: string });

interface StepBase {
  name?: string;
  captures?: Capture[];
  /** The name under which its reply or output is compared. */
  state?: string;
}

export interface CallStep extends StepBase {
  kind: "call";
  method: DescMethod;
  requests: Template<Message[]>;
  headers?: Template<HeaderValues>;
  timeoutMs?: number;
  /** Cancel the call after this many replies. */
  cancelAfter?: number;
  expected: Template<Expected>;
  /** Repeat the call until it is as expected. */
  poll?: { limitMs: number; everyMs: number };
}

export interface CommandStep extends StepBase {
  kind: "command";
  /** A whole command that runs in `folder`, or with no folder, further arguments for the side's command. */
  words: Template<string[]>;
  folder?: string;
  env: Template<Record<string, string>>;
}

export type Step = CallStep | CommandStep;

export interface Scenario {
  suite: string;
  name: string;
  /** Where it is written, as `file:line`. */
  source?: string;
  steps: Step[];
  /** Played first, and not recorded. */
  reset?: Step[];
  /** The scenario is played once per side. */
  sides?: Recipe[];
  only?: { transports: string[]; reason: string };
  normalisers?: UserNormaliser[];
  comparedHeaders?: string[];
  timeoutMs?: number;
  environment?: EnvironmentUses;
  /** The scenario as its file has it, for showing. */
  written?: Json;
}
