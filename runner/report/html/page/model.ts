// What `--html` embeds and its page reads. All text is ready to show. Numbers are positions in the lists named.
import type { Mark } from "../../common/tally.js";

export interface PageModel {
  green: boolean;
  /** When, how long and with what. */
  about: string[];
  programs: string[];
  totals: Record<Mark, number>;
  causes: PageCause[];
  caveats: { title: string; lines: string[] }[];
  /** In the order in which the grid shows transports. */
  transports: string[];
  coordinates: PageCoordinates[];
  results: Result[];
  cases: PageCase[];
}

export interface PageCoordinates {
  transport: string;
  client?: string;
  server?: string;
  side?: string;
  /** Codec, compression and TLS. */
  axes: string;
}

/** How runs ended. */
export interface Result {
  mark: Mark;
  reason: string;
  causes: number[];
}

export interface PageCase {
  name: string;
  topic: string;
  /** For each run, its coordinates and then its result. */
  runs: number[];
}

/** A finding, or something else that fails the run. */
export interface PageCause {
  /** The same in every run that has this cause, so that links last. */
  id: string;
  severity: "trouble" | "failing" | "warning" | "waived";
  label: string;
  title: string;
  subtitle: string;
  facts: [label: string, text: string][];
  /** The whole message, where there is no finding. */
  message?: string;
  finding?: PageFinding;
}

export interface PageFinding {
  runCount: number;
  cases: string[];
  sides: [string, string];
  differences: { path: string; note?: string; values: [string, string] }[];
  repeat: string;
  waiver?: { file: string; text: string };
  exchange?: { run: string; lines: string[] };
  journal?: [field: string, value: string][];
}
