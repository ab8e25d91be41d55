import * as fc from "fast-check";

export const SEEDED = { seed: 20270102, numRuns: 60 };

export const bytes = (maxLength: number) => fc.uint8Array({ maxLength }).map((array) => Buffer.from(array));

export function thrown(action: () => unknown) {
  try {
    action();
  } catch (error) {
    return error;
  }
  throw new Error("nothing was thrown");
}

/** Runs a parser, and gives its value with the ids of the checks that it complained about. */
export function parsed(parse) {
  const checks: string[] = [];
  return { value: parse((check) => checks.push(check)), checks };
}
