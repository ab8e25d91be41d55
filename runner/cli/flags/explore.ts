import { type Command, InvalidArgumentError } from "commander";
import type { ExploreChoice } from "../../explore/selection.js";
import { integer, repeatable } from "../../input/flag-values.js";
import { addProgramFlags } from "../../peer/flags.js";
import { addCallFlags, type PlayFlags } from "./shared.js";

export interface ExploreFlags extends Omit<PlayFlags, "run" | "skip" | "shard" | "testFile">, ExploreChoice {
  seed?: number;
  cases?: number;
  /** In milliseconds. */
  duration?: number;
  output?: string;
}

const UNIT_MS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000 };
const MAX_HOURS = 500;

export function addExploreFlags(command: Command): Command {
  addProgramFlags(command)
    .argument("[command...]", "with --mode: the program under test, after --")
    .option("--service <name>", "the service of the config that --method is about")
    .addOption(repeatable("--method <name>", "make up calls to this method of a service, which may change its data"))
    .option("--seed <n>", "decides the cases (default: a new one, which is printed)", seed)
    .option("--cases <n>", "stop after this many generated cases", caseCount)
    .option("--duration <time>", "stop after this long, such as 90s or 10m (default: 60s, without --cases)", duration)
    .option("--output <file>", "a new suite file for what is found (default: explored-SEED.yaml)");
  return addCallFlags(command);
}

function seed(value: string): number {
  if (Number.isSafeInteger(integer(value))) return Number(value);
  throw new InvalidArgumentError(`It has to be at most ${Number.MAX_SAFE_INTEGER}.`);
}

function caseCount(value: string): number {
  if (integer(value) > 0) return Number(value);
  throw new InvalidArgumentError("It has to be at least 1.");
}

function duration(value: string): number {
  const [, amount, unit = ""] = /^(\d+(?:\.\d+)?)([smh])$/i.exec(value) ?? [];
  const ms = Number(amount) * (UNIT_MS[unit.toLowerCase()] ?? 0);
  if (ms > 0 && ms <= MAX_HOURS * 3_600_000) return ms;
  throw new InvalidArgumentError(`Give a number above 0 and a unit, as in 90s, 10m or 2h, of at most ${MAX_HOURS}h.`);
}
