// The programs that connectconformance's form of the command names or implies.
import { create } from "@bufbuild/protobuf";
import { ConfigSchema, type Protocol } from "../gen/connectrpc/conformance/v1/config_pb.js";
import { InputError, quote } from "../input/input-error.js";
import { Catalogue } from "../plan/implementations/catalogue.js";
import { readFeatureFile } from "../plan/implementations/features.js";
import { type Implementation, programFromCommand, type Role } from "../plan/implementations/implementation.js";
import { type ConfigSetting, configWarnings, expandConfig } from "../plan/implementations/settings.js";
import type { Pair } from "../plan/runs/planned-call.js";
import { locationOf, runningAt, type ServerUrlFlags } from "../subjects/programs/server-url.js";
import type { Mode } from "./permutations.js";
import { peerYamlOptions } from "./yaml-options.js";

export interface PeerPrograms {
  mode: Mode;
  settings: ConfigSetting[];
  pair: Pair;
  /** The pair in which a second gRPC stack takes the place of the reference side. */
  standInPair(protocol: Protocol): Pair;
}

const DIVIDER = "----";

/** With no `command` at all, the programs can be planned for and not run. */
export function peerPrograms(
  written: string | undefined,
  featureFile: string | undefined,
  command: string[] | undefined,
  flags: ServerUrlFlags & { compat?: boolean } = {},
): PeerPrograms {
  const mode = modeOf(written);
  const location = locationOf(flags);
  const commands = location ? commandsBesideUrl(mode, command) : commandsOf(mode, command);
  const config = featureFile ? readFeatureFile(featureFile, peerYamlOptions(flags)) : create(ConfigSchema);
  for (const warning of configWarnings(config)) process.stderr.write(`warning: ${warning}\n`);
  const declared = expandConfig(config);
  const catalogue = new Catalogue();
  const side = (role: Role): Implementation => {
    const typed = commands[role];
    return typed ? programFromCommand(role, typed, declared) : catalogue.reference(role);
  };
  const server = location ? runningAt(side("server"), location, Boolean(featureFile)) : side("server");
  const pair = { client: side("client"), server };
  const partner: Role = mode === "client" ? "server" : "client";
  const standInPair = (protocol: Protocol): Pair => {
    const standIn = catalogue
      .all(partner)
      .find((each) => each.standIn && each.settings().some((setting) => setting.protocol === protocol));
    if (!standIn)
      throw new InputError(`no built-in ${partner} can stand in for a second gRPC stack; reinstall rpc-parity`);
    return { ...pair, [partner]: standIn };
  };
  return { mode, settings: location ? server.settings() : declared, pair, standInPair };
}

function modeOf(written: string | undefined): Mode {
  if (written === "client" || written === "server" || written === "both") return written;
  throw new InputError(
    `--mode has to be client, server or both${written === undefined ? "" : `, not ${quote(written)}`}`,
  );
}

type Commands = Partial<Record<Role, string[]>>;

function commandsBesideUrl(mode: Mode, words: string[] | undefined): Commands {
  if (mode === "client") throw new InputError("--server-url applies to --mode server and --mode both");
  if (mode === "both") return { ...commandsOf("client", words), server: [] };
  if (words?.length) throw new InputError("give --server-url or the server's command, and not both");
  return { server: [] };
}

function commandsOf(mode: Mode, words: string[] | undefined): Commands {
  if (!words) return mode === "both" ? { client: [], server: [] } : { [mode]: [] };
  if (words.length === 0) throw new InputError("the command of the program under test is missing; give it after --");
  if (mode !== "both") return { [mode]: words };
  const divider = words.indexOf(DIVIDER);
  if (divider < 1 || divider === words.length - 1) {
    throw new InputError(`--mode both takes two commands: -- CLIENT... ${DIVIDER} SERVER...`);
  }
  return { client: words.slice(0, divider), server: words.slice(divider + 1) };
}
