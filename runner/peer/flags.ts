// connectconformance's command line.
import type { Command } from "commander";
import { MAX_PORT } from "../contract/constants.js";
import { integer, lowerCase, repeatable } from "../input/flag-values.js";
import { InputError } from "../input/input-error.js";
import type { FilterFlags } from "../plan/runs/filter.js";
import type { ServerUrlFlags } from "../subjects/programs/server-url.js";
import type { Mode } from "./permutations.js";

export interface PeerFlags extends FilterFlags, ServerUrlFlags {
  testFile: string[];
  maxServers?: number;
  parallel?: number;
  compat?: boolean;
  mode?: string;
  conf?: string;
  config?: string;
  knownFailing: string[];
  knownFlaky: string[];
  updateKnownFailing?: string;
  verbose?: boolean;
  vv?: boolean;
  port?: number;
  bind?: string;
  cert?: string;
  key?: string;
}

/** That form has no subcommand, and may put the program's command before its flags. */
export function isPeerForm(words: string[], commands: Command): boolean {
  const [first = ""] = words;
  if (commands.commands.some((command) => command.name() === first)) return false;
  if (words.some((word) => /^--(?:compat|mode)(?:=|$)/.test(word))) return true;
  return first.startsWith("-") && !["-h", "--help", "--version"].includes(first);
}

/** The flags that say what is under test and under which features. */
export function addProgramFlags(command: Command): Command {
  return command
    .option("--mode <mode>", "what is under test: client, server or both", lowerCase)
    .option("--conf <file>", "the program's feature file");
}

export function addPeerFlags(command: Command): Command {
  command
    .usage(
      "--mode client|server [flags] -- COMMAND...\n       rpc-parity --mode both [flags] -- CLIENT... ---- SERVER...",
    )
    .argument("[command...]")
    .option("--compat", "keep to connectconformance's cases, names and leniencies");
  return addProgramFlags(command)
    .option("--config <file>", "another spelling of --conf")
    .addOption(repeatable("--known-failing <pattern>", "runs that have to fail; @file reads patterns from a file"))
    .addOption(repeatable("--known-flaky <pattern>", "runs that may fail; @file reads patterns from a file"))
    .option("--update-known-failing <file>", "rewrite this list so that it matches just the runs that fail")
    .option("-v, --verbose", "say what is planned, and each server as it starts")
    .option("--vv", "as -v, and also each call as it is sent and answered")
    .option("--port <port>", "the reference server's port; client mode only", integer)
    .option("--bind <address>", "the reference server's address; client mode only (default: 127.0.0.1)")
    .option("--cert <file>", "the reference server's PEM certificate; client mode only")
    .option("--key <file>", "the key of --cert");
}

/** Go's flags also take `--flag=true` and `--flag=false` where ours take no value. */
export function withPlainSwitches(words: string[]): string[] {
  const end = words.includes("--") ? words.indexOf("--") : words.length;
  return words.flatMap((word, index) => {
    const [, flag, value] = (index < end && /^(--trace|--verbose|--vv|-v)=(true|false)$/.exec(word)) || [];
    return flag === undefined ? [word] : value === "true" ? [flag] : [];
  });
}

export function checkPeerFlags(mode: Mode, { port, bind, cert, key, parallel, maxServers = 1 }: PeerFlags): void {
  const clientOnly = Object.entries({ port, bind, cert, key }).find(([, value]) => value !== undefined);
  if (clientOnly && mode !== "client") throw new InputError(`--${clientOnly[0]} applies to --mode client only`);
  if (parallel !== undefined && mode !== "server") throw new InputError("--parallel applies to --mode server only");
  if (port && port > MAX_PORT) throw new InputError(`--port has to be at most ${MAX_PORT}`);
  if (port && maxServers > 1)
    throw new InputError("--port allows one server at a time, so --max-servers cannot be above 1");
  if ((cert === undefined) !== (key === undefined)) throw new InputError("--cert and --key go together");
}
