// The subcommands and their flags. Each loads its code only when it runs, which keeps `--help` quick.
import { Argument, type Command, Option } from "commander";
import { integer } from "../input/flag-values.js";
import { addPeerFlags, addProgramFlags } from "../peer/flags.js";
import { addExploreFlags } from "./flags/explore.js";
import { newCommand } from "./flags/root-command.js";
import {
  addFilterFlags,
  addOutputFlags,
  addPlayFlags,
  addSelectionFlags,
  addServerUrlFlags,
  addWaiverFlags,
} from "./flags/shared.js";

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

/** The subcommands that help around a run. */
function addToolCommands(program: Command): void {
  const planning = (name: string): Command =>
    addFilterFlags(addProgramFlags(addSelectionFlags(program.command(name)))).option(
      "--compat",
      "with --mode: keep to connectconformance's cases",
    );

  program
    .command("compare")
    .description("say what changed between two recordings; exits with 1 if anything did")
    .argument("<old>")
    .argument("<new>")
    .action(async (before, after) => (await import("./commands/compare.js")).compare(before, after));
  planning("list")
    .description("name the runs that the flags select, and run nothing")
    .option("--cases", "name each case once, in place of its runs")
    .action(async (flags) => (await import("./commands/list.js")).list(flags));
  planning("show")
    .description("show one case: what is sent, what is expected, and by which rule")
    .argument("<case>", "the name of a case or of one of its runs, or a pattern")
    .action(async (name, flags) => (await import("./commands/show.js")).show(name, flags));
  program
    .command("doctor")
    .description("walk a client or server program through the stdio contract, and say what it gets wrong")
    .usage("[options] -- COMMAND...")
    .argument("[command...]")
    .addOption(new Option("--mode <mode>", "the program's role (default: find out)").choices(["client", "server"]))
    .option("--conf <file>", "the program's feature file (default: find a transport that it speaks)")
    .option("--timeout <seconds>", "how long each step waits", integer, 10)
    .action(async (command, flags) => (await import("./commands/doctor.js")).doctor(command, flags));
  program
    .command("init")
    .description("write a config, a first suite, starter code and a CI workflow; overwrites nothing")
    .addArgument(new Argument("[kind]", "what you test").choices(["service", "client", "server"]).default("service"))
    .action(async (kind) => (await import("./commands/init.js")).init(kind));
}
