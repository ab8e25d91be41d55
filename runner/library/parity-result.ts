import type { Judgement } from "../judge/findings/finding.js";
import type { Attempt } from "../recording/records.js";

export interface ParityResult extends Judgement {
  /** What was recorded, with secrets replaced. `run` is the name of the transport. */
  attempts: Attempt[];
}
