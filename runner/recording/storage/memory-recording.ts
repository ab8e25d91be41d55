import type { Attempt, PlannedCase, RecordedCase } from "../records.js";
import type { Secrets } from "../secrets/secrets.js";

/** The attempts of a few cases, kept without a file. With `secrets`, all that is read back has them hidden. */
export class MemoryRecording {
  readonly faults: string[] = [];
  private readonly cases: RecordedCase[];

  constructor(
    plan: PlannedCase[],
    private readonly secrets?: Secrets,
  ) {
    this.cases = plan.map((planned) => ({ planned, attempts: [] }));
  }

  addAttempt(index: number, attempt: Attempt): void {
    this.secrets?.learnFrom(attempt.outcome, false);
    this.cases[index]?.attempts.push(attempt);
  }

  addFault(message: string): void {
    this.faults.push(message);
  }

  readCase(index: number): RecordedCase {
    const { planned, attempts } = this.cases[index] as RecordedCase;
    // Only now, since a later attempt may reveal as a credential what an earlier one holds.
    const hidden = (each: Attempt): Attempt["outcome"] => this.secrets?.hideIn(each.outcome, false) ?? each.outcome;
    return { planned, attempts: attempts.map((each) => ({ ...each, outcome: hidden(each) })) };
  }
}
