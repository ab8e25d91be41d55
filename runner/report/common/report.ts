import type { Judgement } from "../../judge/findings/finding.js";
import type { Header } from "../../recording/header.js";

/** All that a report is made from. */
export interface Report {
  header: Header;
  judgement: Judgement;
  durationMs: number;
}
