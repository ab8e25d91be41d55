// Flags that several commands share.
import { Command, InvalidArgumentError, Option, type ParseOptionsResult } from "commander";
import packageJson from "../../../package.json" with { type: "json" };
import { print } from "../output/standard-output.js";

export interface OutputFlags {
  reportJson?: string;
  junit?: string;
  html?: string;
  markdown?: string;
}

/** For the commands that make calls. */
export interface DriveFlags extends OutputFlags {
  run: string[];
  skip: string[];
  testFile: string[];
  record?: string;
  shard?: string;
  strict?: boolean;
  trace?: boolean;
  maxServers?: number;
  parallel?: number;
  clientProcesses?: number;
  timeLimits: boolean;
}

const FLAG_SHAPE = /^(?:--|--[a-z][a-z-]*(?:=.*)?|-[a-z]\d*|-v+)$/is;

/** Commander gives a flag the next word as its value, also where that is a flag and the value was forgotten. */
class CarefulCommand extends Command {
  override createCommand(name?: string): Command {
    return new CarefulCommand(name);
  }

  override parseOptions(words: string[]): ParseOptionsResult {
    for (const [index, word] of words.entries()) {
      if (word === "--") break;
      const next = words[index + 1] ?? "";
      const option = this.options.find(({ required, long, short }) => required && (word === long || word === short));
      if (option && FLAG_SHAPE.test(next)) {
        this.error(
          `error: option '${option.flags}' has no value before ${next}. If that is its value, write ${option.long}=${next}`,
        );
      }
    }
    return super.parseOptions(words);
  }
}

export function newCommand(): Command {
  return new CarefulCommand("rpc-parity")
    .configureOutput({ writeOut: print })
    .version(`rpc-parity v${packageJson.version}`, "--version", "print the version")
    .exitOverride();
}

export function repeatable(flags: string, description: string): Option {
  return new Option(flags, description)
    .argParser((value, earlier: string[]) => [...earlier, value])
    .default([], "none");
}

/** The range is checked later, since connectconformance gives another exit code for that. */
export function integer(value: string): number {
  if (!/^\d+$/.test(value)) throw new InvalidArgumentError("It has to be a whole number.");
  return Number(value);
}

export function lowerCase(value: string): string {
  return value.toLowerCase();
}

export function addServerUrlFlags(command: Command): Command {
  return command
    .option("--server-url <url>", "test the conformance server that is already running there")
    .option("--server-ca <file>", "the PEM certificate to trust for an https --server-url");
}

export function addOutputFlags(command: Command): Command {
  return command
    .option("--report-json <file>", "write every verdict and finding as JSON")
    .option("--junit <file>", "write JUnit XML")
    .option("--html <file>", "write a page to explore, which works offline")
    .option("--markdown <file>", "write the scorecard and the findings as Markdown");
}

export function addFilterFlags(command: Command): Command {
  return command
    .addOption(repeatable("--run <pattern>", "run only what matches; @file reads patterns from a file"))
    .addOption(repeatable("--skip <pattern>", "leave out what matches; @file reads patterns from a file"))
    .addOption(repeatable("--test-file <file>", "run this suite file in place of the usual cases"));
}

export function addDriveFlags(command: Command): Command {
  addFilterFlags(command).option("--shard <i/n>", "run one of n parts of the plan; `report` merges their recordings");
  return addCallFlags(command);
}

/** How calls are made and judged, whichever they are. */
export function addCallFlags(command: Command): Command {
  command
    .option("--strict", "fail on a broken `should` too")
    .option("--trace", "show the HTTP exchange under each failure")
    .option("--max-servers <n>", "the most server processes alive at once", integer)
    .option("-p, --parallel <n>", "the most calls in flight per client", integer)
    .option(
      "--client-processes <n>",
      "the most copies of a client that makes one call at a time (default: 12)",
      integer,
    )
    .option("--no-time-limits", "wait for programs for ever, as when one is in a debugger")
    .option("--record <file>", "keep the recording");
  return addOutputFlags(command);
}
