// Reading the values of flags.
import { InvalidArgumentError, Option } from "commander";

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
