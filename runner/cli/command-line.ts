// The subcommands and their flags. Each loads its code only when it runs, which keeps `--help` quick.
import type { Command } from "commander";
import { addExploreFlags } from "./flags/explore.js";
import { addDriveFlags, addOutputFlags, addServerUrlFlags, newCommand, repeatable } from "./flags/shared.js";
import { addToolCommands } from "./tool-commands.js";

const PEER_FORM_HELP = `
To test one program as connectconformance does:
  rpc-parity [--compat] --mode client|server [flags] -- COMMAND...
  rpc-parity --compat --help

Exit codes: 0 all held; 1 findings or errored runs; 2 a wrong command, file or output, or no verdict.`;

export function addSelectionFlags(command: Command): Command {
  return addServerUrlFlags(command)
    .option("--config <file>", "the project's config (default: rpc-parity.yaml, if there is one)")
    .addOption(repeatable("--client <name>", "test this client: a name, or a folder with a manifest"))
    .addOption(repeatable("--server <name>", "test this server: a name, or a folder with a manifest"))
    .addOption(repeatable("--transport <name>", "run on this transport only"))
    .option("--all", "take every implementation, also those that need a toolchain")
    .option("--matrix", "run every client against every server");
}

function addWaiverFlags(command: Command, description: string): Command {
  return command.option("--waivers <file>", description).option("--no-waivers", "apply no waiver at all");
}

export function commandLine(words: string[]): Command {
  const program = newCommand()
    .description("Conformance and parity testing for Connect, gRPC and gRPC-Web.")
    .addHelpText("after", PEER_FORM_HELP);

  const run = program
    .command("run")
    .description("run everything in rpc-parity.yaml, or the built-in implementations and cases");
  addDriveFlags(addWaiverFlags(addSelectionFlags(run), "use this file as the project's waivers"))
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

  addToolCommands(program, addSelectionFlags);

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
