// How to build and start a program, as a manifest or a scenario's side says it.

export interface Tool {
  name: string;
  /** Names to look for on the PATH, in order. Left out, it is `name`. */
  commands?: string[];
  /** Where to get it. */
  install: string;
}

export interface Build {
  inputs: string[];
  directory: string;
  steps: { run: string[]; env: Record<string, string> }[];
}

export interface Recipe {
  name: string;
  /** What its paths are relative to, and where it runs. Absent for a command typed on the command line. */
  folder?: string;
  command: string[];
  env: Record<string, string>;
  toolchain: Tool[];
  build?: Build;
}

export type Variables = Record<string, string>;

export const VARIABLE: RegExp = /\$\{([^}]*)\}/g;

/** Replaces each `${name}` that `variables` has. */
export function expand(text: string, variables: Variables): string {
  return text.replace(
    VARIABLE,
    (written, name: string) => (Object.hasOwn(variables, name) ? variables[name] : undefined) ?? written,
  );
}

export function expandValues(values: Record<string, string>, variables: Variables): Record<string, string> {
  return Object.fromEntries(Object.entries(values).map(([name, value]) => [name, expand(value, variables)]));
}
