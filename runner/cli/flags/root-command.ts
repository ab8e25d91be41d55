import { Command, type ParseOptionsResult } from "commander";
import packageJson from "../../../package.json" with { type: "json" };
import { print } from "../output/standard-output.js";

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
