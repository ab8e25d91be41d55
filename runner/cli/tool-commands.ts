// The subcommands that help around a run: they make no verdict of their own on a program's calls.

import { Argument, type Command, Option } from "commander";
import { integer } from "../input/flag-values.js";
import { addProgramFlags } from "../peer/flags.js";
import { addFilterFlags, addSelectionFlags } from "./flags/shared.js";

export function addToolCommands(program: Command): void {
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
