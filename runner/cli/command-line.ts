// The subcommands and their flags. Each loads its code only when it runs, which keeps `--help` quick.

import type { Command } from "commander";
import { addPeerFlags } from "../peer/flags.js";
import { addExploreFlags } from "./flags/explore.js";
import { newCommand } from "./flags/root-command.js";
import { addOutputFlags, addPlayFlags, addSelectionFlags, addServerUrlFlags, addWaiverFlags } from "./flags/shared.js";
import { addToolCommands } from "./tool-commands.js";

const PEER_FORM_HELP = `
To test one program as connectconformance does:
  rpc-parity [--compat] --mode client|server [flags] -- COMMAND...
  rpc-parity --compat --help

Exit codes: 0 all held; 1 findings or errored runs; 2 a wrong command, file or output, or no verdict.`;

export function commandLine(words: string[]): Command {
  const program = newCommand()
    .description("Conformance and parity testing for Connect, gRPC and gRPC-Web.")
    .addHelpText("after", PEER_FORM_HELP);

  const run = program
    .command("run")
    .description("run everything in rpc-parity.yaml, or the built-in implementations and cases");
  addPlayFlags(addWaiverFlags(addSelectionFlags(run), "use this file as the project's waivers"))
    .option("--require-all", "fail if a missing toolchain skips an implementation")
    .action(async (flags) => (await import("./commands/run.js")).run(flags, words));

  const explore = program.command("explore").description("try generated cases, and shrink those that show a fault");
  addExploreFlags(addWaiverFlags(addSelectionFlags(explore), "use this file as the project's waivers")).action(
    async (command, flags) => (await import("./commands/explore.js")).explore(command, flags, words),
  );

  const report = program.command("report").description("judge and render a recording, or merge the shards of one");
  addOutputFlags(addWaiverFlags(report, "use this file in place of the project's recorded waivers"))
    .argument("<recording...>")
    .option("--strict", "fail on a broken `should` too")
    .option("--trace", "show the HTTP exchange under each failure, where it was recorded")
    .action(async (paths, flags) => (await import("./commands/report.js")).report(paths, flags));

  addToolCommands(program);

  program
    .command("reference-client")
    .description("act as a client program, with the reference client")
    .action(async () => (await import("./commands/reference.js")).referenceClient());
  program
    .command("reference-server")
    .description("act as a server program, with the reference server")
    .action(async () => (await import("./commands/reference.js")).referenceServer());
  return program;
}

export function peerCommandLine(words: string[]): Command {
  return addPlayFlags(addServerUrlFlags(addPeerFlags(newCommand()))).action(async (program, flags) =>
    (await import("./commands/peer.js")).runPeerForm(program, flags, words),
  );
}
