// The suite file of what an exploration has found. It is written at once, so that an interruption loses nothing.
import { lstatSync, writeFileSync } from "node:fs";
import { InputError } from "../input/input-error.js";
import { orUndefined } from "../input/or-undefined.js";
import type { JsonObject } from "../recording/json.js";
import { suiteText } from "./drafts/suite-text.js";

export class FoundFile {
  readonly path: string;
  private written = false;

  /** Without `wanted`, the first free name for the seed. */
  constructor(
    wanted: string | undefined,
    private readonly seed: number,
  ) {
    if (wanted !== undefined && !/\.yaml$/i.test(wanted)) {
      throw new InputError(`${wanted}: the name of a suite file must end in ".yaml".`);
    }
    if (wanted !== undefined && isTaken(wanted)) {
      throw new InputError(`${wanted}: this file exists, and explore only writes a new one`);
    }
    let path = wanted ?? `explored-${seed}.yaml`;
    for (let copy = 2; isTaken(path); copy++) path = `explored-${seed}-${copy}.yaml`;
    this.path = path;
  }

  write(suite: JsonObject): void {
    const text = `# Found by \`rpc-parity explore --seed ${this.seed}\`.\n${suiteText(suite)}`;
    try {
      writeFileSync(this.path, text, { flag: this.written ? "w" : "wx" });
    } catch (error) {
      throw new InputError(`${this.path}: cannot write this file: ${(error as Error).message}`);
    }
    this.written = true;
  }
}

function isTaken(path: string): boolean {
  // Whatever keeps it from being read is reported when it is checked for writing.
  return Boolean(orUndefined(() => lstatSync(path)));
}
