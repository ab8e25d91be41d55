import { createHash } from "node:crypto";
import { Destination } from "./destination.js";
import type { Header } from "./header.js";
import { BLOB_MARK, BLOB_MARK_IN_JSON, type Place, Recording } from "./recording.js";
import type { Attempt, PlannedCase } from "./records.js";
import { Seals } from "./seal.js";
import { Secrets } from "./secrets.js";

const SHORTEST_BLOB = 2048;

/** Writes each line as it comes, so that a crash loses nothing that was already known. */
export class RecordingWriter {
  readonly recording: Recording;
  private readonly destination: Destination;
  private readonly seals = new Seals();
  private size = 0;
  private lines = 0;

  constructor(
    path: string,
    header: Header,
    private readonly secrets: Secrets,
  ) {
    // The rest of the header is the format's own, and a short secret must not rewrite it.
    const safe = { ...header, invocation: secrets.redact(header.invocation) };
    this.destination = new Destination(path);
    this.recording = new Recording(path, this.destination.descriptor, safe);
    this.append(JSON.stringify(safe));
  }

  addPlan(cases: PlannedCase[]): void {
    // A credential that a case sends has to get the same label in the expectation as in what is observed.
    for (const { case: record } of cases) if (record.expectation) this.secrets.learn(record.expectation);
    for (const { case: record, runs } of cases) {
      const safe = { ...record, expectation: this.secrets.redact(record.expectation) };
      const plan = this.appendWithBlobs({ plan: this.recording.cases.length, case: safe, runs });
      this.recording.cases.push({ plan, attempts: [] });
    }
  }

  addAttempt(caseIndex: number, { run, pace, outcome }: Attempt): void {
    const line = { attempt: caseIndex, run, pace, outcome };
    const plain = JSON.stringify(line);
    if (outcome.kind === "observed" && Secrets.mayTeach(plain)) this.secrets.learn(outcome.observation);
    const safe = this.secrets.redact(outcome);
    const place =
      safe === outcome ? this.appendWithBlobs(line, plain) : this.appendWithBlobs({ ...line, outcome: safe });
    this.recording.cases[caseIndex]?.attempts.push(place);
    this.destination.takePlace();
  }

  addFault(message: string): void {
    const fault = this.secrets.redact(message);
    if (this.recording.faults.includes(fault)) return;
    this.recording.faults.push(fault);
    this.append(JSON.stringify({ fault }));
  }

  end(durationMs: number): void {
    this.recording.durationMs = durationMs;
    this.append(JSON.stringify({ end: true, durationMs }));
    this.destination.takePlace();
  }

  private appendWithBlobs(content: object, plain: string = JSON.stringify(content)): Place {
    if (!mayHoldLongString(plain) && !plain.includes(BLOB_MARK_IN_JSON)) return this.append(plain);
    const stow = (_key: string, value: unknown): unknown =>
      typeof value === "string" && (value.length >= SHORTEST_BLOB || value.startsWith(BLOB_MARK))
        ? this.stow(value)
        : value;
    return this.append(JSON.stringify(content, stow));
  }

  private stow(text: string): string {
    // UTF-16, since in UTF-8 two strings with different lone surrogates would hash alike.
    const hash = createHash("sha256").update(text, "utf16le").digest("hex").slice(0, 32);
    this.recording.blobs.getOrInsertComputed(hash, () => this.append(JSON.stringify({ blob: hash, text })));
    return BLOB_MARK + hash;
  }

  private append(json: string): Place {
    const bytes = this.seals.seal(json);
    this.destination.write(bytes);
    const place = { offset: this.size, length: bytes.length, line: ++this.lines };
    this.size += bytes.length;
    return place;
  }
}

/** A long string covers a whole stretch of half its length, in which no string then begins or ends. */
function mayHoldLongString(json: string): boolean {
  const stretch = SHORTEST_BLOB / 2;
  for (let at = 0; at + stretch <= json.length; at += stretch) {
    if (!/[^\\]"/.test(json.slice(at, at + stretch))) return true;
  }
  return false;
}
