// `--update-known-failing`
import { statSync } from "node:fs";
import { descriptorOf } from "../input/file-identity.js";
import { isPatternLine, readListToRewrite } from "../input/pattern-file.js";
import { isSameFile } from "../input/used-files.js";
import type { Judgement, Verdict } from "../judge/findings/finding.js";
import { count, inert } from "../report/common/text.js";
import type { PeerFlags } from "./flags.js";
import { updatedList } from "./known-failing.js";
import { planFromFlags } from "./plan.js";
import type { PeerPrograms } from "./programs.js";

export class KnownFailingUpdate {
  /** The flags to run with. The list takes no part in the run that rewrites it, so an entry that is out of date stops nothing. */
  readonly flags: PeerFlags;
  private readonly lines: string[];

  constructor(
    readonly path: string,
    flags: PeerFlags,
  ) {
    this.lines =
      statSync(path, { throwIfNoEntry: false })?.isFile() && descriptorOf(path) === undefined
        ? readListToRewrite(path)
        : [];
    const isThisList = (value: string): boolean => value.startsWith("@") && isSameFile(value.slice(1), path);
    this.flags = { ...flags, knownFailing: flags.knownFailing.filter((value) => !isThisList(value)) };
  }

  /** The new lines of the list, what to tell the user, and whether the run would have been green with that list. */
  after(programs: PeerPrograms, judgement: Judgement): { lines: string[]; message: string; green: boolean } {
    const { verdicts, totals, problems } = judgement;
    const whole = planFromFlags(programs, { ...this.flags, run: [], skip: [] }).plan;
    const calls = [...whole.calls.values()];
    const elsewhere = new Set(calls.filter(({ run }) => run.known).map(({ run }) => run.name));
    const byName = new Map(verdicts.map((verdict) => [verdict.name, verdict]));
    const lines = updatedList(this.lines, {
      runs: calls.map(({ run: { name }, case: { record, request } }) => ({
        name,
        suite: record.suite,
        testName: request.testName,
      })),
      belongs: (name, listed) => !elsewhere.has(name) && belongs(byName.get(name), listed),
      keepUnmatched: this.flags.testFile.length > 0,
    });
    const message = [...this.changes(lines), this.summary(lines, totals.failed)].map(inert).join("\n");
    return {
      lines: lines.map((line) => `${line}\n`),
      message,
      green: problems.length + totals["passed-unexpectedly"] === 0,
    };
  }

  private changes(lines: string[]): string[] {
    const only = (own: string[], other: string[]): string[] =>
      own.filter((line) => isPatternLine(line) && !other.includes(line));
    return [
      ...only(this.lines, lines).map((line) => `- ${line}`),
      ...only(lines, this.lines).map((line) => `+ ${line}`),
    ];
  }

  private summary(lines: string[], failed: number): string {
    const patterns = count(lines.filter(isPatternLine).length, "pattern");
    return `${this.path} has ${patterns}; ${count(failed, "run")} failed. Use it with: --known-failing @${this.path}`;
  }
}

/** A run with no result stays as it is listed. So does one with only a warning, which fails under other flags. */
function belongs(verdict: Verdict | undefined, listed: boolean): boolean {
  if (verdict?.outcome === "failed") return true;
  return verdict?.outcome === "passed" && verdict.reason === undefined ? false : listed;
}
