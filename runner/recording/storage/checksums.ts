// Each line of a recording ends in a checksum over itself and the line before, so that any damage shows where it is.
import { hash } from "node:crypto";

const SUM_DIGITS = 8;
const ENDING_BYTES = ',"sum":""}'.length + SUM_DIGITS;

export class Checksums {
  private ending = "";

  /** Adds the checksum to a JSON object, and gives the line to write. */
  append(json: string): Buffer {
    const body = json.slice(0, -1);
    this.ending = this.endingFor(body);
    return Buffer.from(`${body}${this.ending}\n`);
  }

  /** Whether this line, less its line ending, is the one that was written next. */
  verify(line: Buffer): boolean {
    const ending = this.endingFor(line.subarray(0, -ENDING_BYTES));
    if (line.subarray(-ENDING_BYTES).toString() !== ending) return false;
    this.ending = ending;
    return true;
  }

  private endingFor(body: string | Buffer): string {
    const sum = hash(
      "sha256",
      typeof body === "string" ? this.ending + body : Buffer.concat([Buffer.from(this.ending), body]),
    );
    return `,"sum":"${sum.slice(0, SUM_DIGITS)}"}`;
  }
}
