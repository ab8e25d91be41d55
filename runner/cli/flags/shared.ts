// Flags that several commands share.
import type { Command } from "commander";
import { integer, repeatable } from "../../input/flag-values.js";
import type { FilterFlags } from "../../plan/runs/filter.js";
import { FORMATS, type OutputFlags } from "../../report/formats.js";

/** For the commands that make calls. */
export interface PlayFlags extends OutputFlags, FilterFlags {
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

export function addServerUrlFlags(command: Command): Command {
  return command
    .option("--server-url <url>", "test the conformance server that is already running there")
    .option("--server-ca <file>", "the PEM certificate to trust for an https --server-url");
}

export function addSelectionFlags(command: Command): Command {
  return addServerUrlFlags(command)
    .option("--config <file>", "the project's config (default: rpc-parity.yaml, if there is one)")
    .addOption(repeatable("--client <name>", "test this client: a name, or a folder with a manifest"))
    .addOption(repeatable("--server <name>", "test this server: a name, or a folder with a manifest"))
    .addOption(repeatable("--transport <name>", "run on this transport only"))
    .option("--all", "take every implementation, also those that need a toolchain")
    .option("--matrix", "run every client against every server");
}

export function addWaiverFlags(command: Command, description: string): Command {
  return command.option("--waivers <file>", description).option("--no-waivers", "apply no waiver at all");
}

export function addOutputFlags(command: Command): Command {
  for (const { flag, help } of Object.values(FORMATS)) command.option(`${flag} <file>`, help);
  return command;
}

export function addFilterFlags(command: Command): Command {
  return command
    .addOption(repeatable("--run <pattern>", "run only what matches; @file reads patterns from a file"))
    .addOption(repeatable("--skip <pattern>", "leave out what matches; @file reads patterns from a file"))
    .addOption(repeatable("--test-file <file>", "run this suite file in place of the usual cases"));
}

export function addPlayFlags(command: Command): Command {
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
