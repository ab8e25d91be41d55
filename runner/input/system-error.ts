import { getSystemErrorMap } from "node:util";

/** The system's own words, such as "no space left on device", without the call and the path that Node adds. */
export function causeOf(error: unknown): string {
  const { errno = 0, message } = error as NodeJS.ErrnoException;
  return getSystemErrorMap().get(errno)?.[1] ?? message;
}
