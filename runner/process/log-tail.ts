// The last lines of a program's log.

const MOST_LINES = 15;
const LONGEST_LINE = 500;

/** A long line loses its end and never its start, since only the start of a secret that is cut can be recognised. */
export class LogTail {
  /** The last is still being written. */
  private kept = [""];

  add(text: string): void {
    const all = [...this.kept.slice(0, -1), ...(this.kept.at(-1) + text).split("\n")];
    const filled = all.filter((line, index) => index === all.length - 1 || line.trim() !== "");
    this.kept = filled.slice(-MOST_LINES - 1).map((line) => line.slice(0, LONGEST_LINE + 1));
  }

  /** Without the blank ones. */
  get lines(): string[] {
    return this.kept
      .filter((line) => line.trim() !== "")
      .slice(-MOST_LINES)
      .map((line) => (line.length > LONGEST_LINE ? `${line.slice(0, LONGEST_LINE)}...` : line.trimEnd()));
  }
}
