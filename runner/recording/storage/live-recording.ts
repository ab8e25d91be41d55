// The recording of a run that is under way. What is observed goes into a private file as it is, and all that leaves that
// file, for the judge or for the user's copy, has the secrets hidden that are known by then.
import { openSync, unlinkSync, writeFileSync } from "node:fs";
import { orInputError } from "../../input/input-error.js";
import type { Header } from "../header.js";
import type { Attempt, PlannedCase, RecordedCase } from "../records.js";
import { mayHoldCredentials } from "../secrets/credentials.js";
import type { Secrets } from "../secrets/secrets.js";
import { UserData } from "../secrets/user-data.js";
import { Destination } from "./destination.js";
import { Recording } from "./recording.js";
import { RecordingWriter } from "./writer.js";

/** Writing the copy anew takes at most one part in this many of a run's time. */
const REWRITE_SHARE = 10;

export class LiveRecording extends Recording {
  private readonly spool: RecordingWriter;
  private readonly rawFaults = new Set<string>();
  private readonly scripted: boolean[] = [];
  private readonly destination: Destination | undefined;
  private copy: RecordingWriter | undefined;
  /** How many secrets were known when the copy was begun. */
  private hiddenInCopy = 0;
  private nextRewriteAt = 0;

  /** `spoolPath` is a new file in a private folder, and `keepAt` is where the user wants a copy. */
  constructor(
    spoolPath: string,
    header: Header,
    plan: PlannedCase[],
    private readonly secrets: Secrets,
    keepAt: string | undefined,
  ) {
    const explain = (cause: string): string => `${spoolPath}: cannot write this temporary file: ${cause}`;
    const descriptor = orInputError(() => openSync(spoolPath, "wx+", 0o600), explain);
    // It has no name from here on, so not even a kill leaves the secrets behind.
    unlinkSync(spoolPath);
    super(keepAt ?? spoolPath, descriptor, header);
    this.spool = new RecordingWriter(this, (bytes) => orInputError(() => writeFileSync(descriptor, bytes), explain));
    for (const planned of plan) {
      const { expectation, call } = planned.case;
      if (expectation) new UserData(secrets.learning, true).expectation(expectation);
      this.scripted.push(call !== undefined);
      this.spool.addCase(planned);
    }
    if (keepAt === undefined) return;
    this.destination = new Destination(keepAt);
    this.writeCopy(this.destination);
    process.prependListener("exit", () => {
      try {
        this.rewriteCopy();
      } catch (error) {
        // The other listeners have programs to end.
        process.stderr.write(`${(error as Error).message}\n`);
      }
    });
  }

  override get header(): Header {
    const { invocation, ...rest } = super.header;
    const hide = (words: string[]): string[] => words.map((word) => this.secrets.hideInText(word));
    return { ...rest, invocation: { before: hide(invocation.before), after: hide(invocation.after) } };
  }

  override get faults(): string[] {
    return [...new Set([...this.rawFaults].map((message) => this.secrets.hideInText(message)))];
  }

  override readPlan(index: number, blobs?: Map<string, string>): PlannedCase {
    const { case: record, runs } = super.readPlan(index, blobs);
    if (!record.expectation || this.secrets.count === 0) return { case: record, runs };
    return {
      case: { ...record, expectation: new UserData(this.secrets.hiding, true).expectation(record.expectation) },
      runs,
    };
  }

  override readCase(index: number): RecordedCase {
    const { planned, attempts } = super.readCase(index);
    return { planned, attempts: attempts.map((attempt) => this.hidden(index, attempt)) };
  }

  addAttempt(index: number, attempt: Attempt): void {
    const line = this.spool.addAttempt(index, attempt);
    if (mayHoldCredentials(line)) this.secrets.learnFrom(attempt.outcome, this.scripted[index] ?? false);
    this.copy?.addAttempt(index, this.hidden(index, attempt));
    this.destination?.moveIntoPlace();
    if (performance.now() >= this.nextRewriteAt) this.rewriteCopy();
  }

  addFault(message: string): void {
    if (this.rawFaults.has(message)) return;
    this.rawFaults.add(message);
    this.copy?.addFault(this.secrets.hideInText(message));
  }

  end(durationMs: number): void {
    this.rewriteCopy();
    this.durationMs = durationMs;
    this.copy?.end(durationMs);
    this.destination?.moveIntoPlace();
  }

  private hidden(index: number, { run, pace, outcome }: Attempt): Attempt {
    return { run, pace, outcome: this.secrets.hideIn(outcome, this.scripted[index] ?? false) };
  }

  /** A secret that was learnt after the copy was begun may stand in its earlier lines. */
  private rewriteCopy(): void {
    const { destination } = this;
    if (!destination || this.hiddenInCopy === this.secrets.count) return;
    const began = performance.now();
    destination.replace(() => this.writeCopy(destination));
    this.nextRewriteAt = began + REWRITE_SHARE * (performance.now() - began);
  }

  private writeCopy(destination: Destination): void {
    this.hiddenInCopy = this.secrets.count;
    const copy = new RecordingWriter({ cases: [], blobs: new Map() }, (bytes) => destination.write(bytes));
    copy.addHeader(this.header);
    for (const index of this.cases.keys()) copy.addCase(this.readPlan(index));
    for (const [index, { attempts }] of this.cases.entries()) {
      for (const attempt of attempts.length > 0 ? this.readCase(index).attempts : []) copy.addAttempt(index, attempt);
    }
    for (const fault of this.faults) copy.addFault(fault);
    if (this.durationMs !== undefined) copy.end(this.durationMs);
    this.copy = copy;
  }
}
