// The files that the command reads and those that it writes. No file may be both, in whichever order they are noted.
import { inodeOf, realPathOf } from "./file-identity.js";
import { InputError } from "./input-error.js";

interface FileIdentity {
  realPath: string;
  inode: string | undefined;
}

interface Output extends FileIdentity {
  /** Kept, because the user's code may catch it. */
  refusal?: InputError;
}

type InputTest = (output: FileIdentity) => boolean;

const inputs = new Map<string, InputTest>();
/** By their paths as the user wrote them. */
const outputs = new Map<string, Output>();

/** Whatever reads a user's file, or has another program read it, calls this first. It throws if that is an output. */
export function noteInput(path: string): void {
  const input = identityOf(path);
  addInput(input.realPath, (output) => isSame(input, output));
}

/** For where it is not known which files of a kind are read: all whose real path matches count as inputs. */
export function noteInputsLike(realPath: RegExp): void {
  addInput(String(realPath), (output) => output.inode !== undefined && realPath.test(output.realPath));
}

/** Throws if the file is an input or another output. */
export function noteOutput(path: string): void {
  const output: Output = identityOf(path);
  if (outputs.values().some((other) => isSame(other, output))) {
    throw new InputError(`${path}: the command names this file twice, and would write over it`);
  }
  outputs.set(path, output);
  if (inputs.values().some((isInput) => isInput(output))) refuse(path, output);
}

/** Where to write an output: past its links, and wherever the working directory has moved since it was noted. */
export function outputTarget(path: string): string {
  const output = outputs.get(path);
  if (output?.refusal) throw output.refusal;
  return output?.realPath ?? realPathOf(path);
}

export function isRefusedOutput(path: string): boolean {
  return outputs.get(path)?.refusal !== undefined;
}

export function replacesAnyFile(): boolean {
  return outputs.values().some(({ inode }) => inode !== undefined);
}

export function isSameFile(a: string, b: string): boolean {
  return isSame(identityOf(a), identityOf(b));
}

function addInput(key: string, isInput: InputTest): void {
  inputs.set(key, isInput);
  for (const [path, output] of outputs) if (isInput(output)) refuse(path, output);
}

function refuse(path: string, output: Output): never {
  output.refusal = new InputError(`${path}: this file is an input of the command, so it cannot be an output too`);
  throw output.refusal;
}

function identityOf(path: string): FileIdentity {
  return { realPath: realPathOf(path), inode: inodeOf(path) };
}

function isSame(a: FileIdentity, b: FileIdentity): boolean {
  return a.realPath === b.realPath || (a.inode !== undefined && a.inode === b.inode);
}
