// A recording on disk: one JSON object per line, only ever appended to. docs/recordings.md gives the format.
import { readSync } from "node:fs";
import { InputError } from "../../input/input-error.js";
import type { Header } from "../header.js";
import type { PlannedCase, RecordedCase } from "../records.js";

/** Stands in a line for a long string, which is stored once in a line of its own. */
export const BLOB_MARK = "\u0000blob:";
export const BLOB_MARK_IN_JSON: string = JSON.stringify(BLOB_MARK).slice(1, -1);

/** Where a line is in the file. */
export interface LinePosition {
  offset: number;
  length: number;
  line: number;
}

/** Memory holds only where things are. Their content is read back one case at a time. */
export class Recording {
  readonly cases: { plan: LinePosition; attempts: LinePosition[] }[] = [];
  readonly blobs: Map<string, LinePosition> = new Map();
  private readonly storedFaults: string[] = [];
  /** Set by the last line, so a recording without it was cut short. */
  durationMs: number | undefined;

  constructor(
    readonly path: string,
    readonly descriptor: number,
    private readonly storedHeader: Header,
  ) {}

  get header(): Header {
    return this.storedHeader;
  }

  /** Faults that belong to no single run. */
  get faults(): string[] {
    return this.storedFaults;
  }

  /** Says that the recording was cut short, if it was. */
  get incompleteness(): string | undefined {
    if (this.durationMs !== undefined) return undefined;
    return `the recording ${this.path} is incomplete: its run did not reach its end`;
  }

  readPlan(index: number, blobs: Map<string, string> = new Map()): PlannedCase {
    const entry = this.cases[index];
    if (!entry) throw new RangeError(`${this.path} has no case ${index}`);
    const { case: record, runs } = this.readLine<PlannedCase>(entry.plan, blobs);
    return { case: record, runs };
  }

  readCase(index: number): RecordedCase {
    const blobs = new Map<string, string>();
    const positions = this.cases[index]?.attempts ?? [];
    return {
      planned: this.readPlan(index, blobs),
      attempts: positions.map((position) => this.readLine(position, blobs)),
    };
  }

  private readLine<Content>({ offset, length, line }: LinePosition, blobs: Map<string, string>): Content {
    const bytes = Buffer.allocUnsafe(length);
    readSync(this.descriptor, bytes, 0, length, offset);
    const text = bytes.toString();
    const revive = (_key: string, value: unknown): unknown =>
      typeof value === "string" && value.startsWith(BLOB_MARK)
        ? this.readBlob(value.slice(BLOB_MARK.length), blobs)
        : value;
    try {
      const refersToBlobs = text.includes(BLOB_MARK_IN_JSON) && !text.startsWith('{"blob":');
      return JSON.parse(text, refersToBlobs ? revive : undefined);
    } catch (error) {
      throw new InputError(`${this.path}:${line}: the recording is damaged: ${(error as Error).message}`);
    }
  }

  private readBlob(hash: string, blobs: Map<string, string>): string {
    const position = this.blobs.get(hash);
    if (!position) throw new Error("it refers to a value that is not in the file");
    return blobs.getOrInsertComputed(hash, () => this.readLine<{ text: string }>(position, blobs).text);
  }
}
