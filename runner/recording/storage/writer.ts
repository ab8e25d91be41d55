import { createHash } from "node:crypto";
import type { Header } from "../header.js";
import type { Attempt, PlannedCase } from "../records.js";
import { Checksums } from "./checksums.js";
import { BLOB_MARK, BLOB_MARK_IN_JSON, type LinePosition, type Recording } from "./recording.js";

const SHORTEST_BLOB = 2048;

/** Writes each line as it comes, so that a crash loses nothing that was already known. */
export class RecordingWriter {
  private readonly checksums = new Checksums();
  private size = 0;
  private lines = 0;

  /** `index` is told where each line is. */
  constructor(
    private readonly index: Pick<Recording, "cases" | "blobs">,
    private readonly write: (bytes: Buffer) => void,
  ) {}

  /** The reader knows a recording by its first two keys. */
  addHeader({ format, version, ...rest }: Header): void {
    this.append(JSON.stringify({ format, version, ...rest }));
  }

  addCase({ case: record, runs }: PlannedCase): void {
    const plan = this.appendWithBlobs({ plan: this.index.cases.length, case: record, runs });
    this.index.cases.push({ plan, attempts: [] });
  }

  /** Gives the attempt as JSON text. */
  addAttempt(caseIndex: number, { run, pace, outcome }: Attempt): string {
    const line = { attempt: caseIndex, run, pace, outcome };
    const plain = JSON.stringify(line);
    this.index.cases[caseIndex]?.attempts.push(this.appendWithBlobs(line, plain));
    return plain;
  }

  addFault(fault: string): void {
    this.append(JSON.stringify({ fault }));
  }

  end(durationMs: number): void {
    this.append(JSON.stringify({ end: true, durationMs }));
  }

  private appendWithBlobs(content: object, plain: string = JSON.stringify(content)): LinePosition {
    if (!mayHoldLongString(plain) && !plain.includes(BLOB_MARK_IN_JSON)) return this.append(plain);
    const replacer = (_key: string, value: unknown): unknown =>
      typeof value === "string" && (value.length >= SHORTEST_BLOB || value.startsWith(BLOB_MARK))
        ? this.toBlob(value)
        : value;
    return this.append(JSON.stringify(content, replacer));
  }

  private toBlob(text: string): string {
    // UTF-16, since in UTF-8 two strings with different lone surrogates would hash alike.
    const hash = createHash("sha256").update(text, "utf16le").digest("hex").slice(0, 32);
    this.index.blobs.getOrInsertComputed(hash, () => this.append(JSON.stringify({ blob: hash, text })));
    return BLOB_MARK + hash;
  }

  private append(json: string): LinePosition {
    const bytes = this.checksums.append(json);
    this.write(bytes);
    const position = { offset: this.size, length: bytes.length, line: ++this.lines };
    this.size += bytes.length;
    return position;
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
