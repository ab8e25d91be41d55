import { getSystemErrorMap } from "node:util";
/** A wrong command, config or suite. Where a file is at fault, the message reads `file:line:column: cause`. */
export class InputError extends Error {
  override readonly name = "InputError";
}

const LONGEST_QUOTE = 80;

/** Quotes a user's text for a message: on one line, with no control characters, and cut if long. */
export function quote(text: string): string {
  const shown = text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}...` : text;
  return printable(JSON.stringify(shown));
}

/** Spells out the characters that a terminal would obey or hide. */
export function printable(text: string): string {
  return text.replace(/(?! )[\p{Cc}\p{Cf}\p{Z}]/gu, (hidden) => `\\u{${hidden.codePointAt(0)?.toString(16)}}`);
}

/** The system's own words, such as "no space left on device", without the call and the path that Node adds. */
export function causeOf(error: unknown): string {
  const { errno = 0, message } = error as NodeJS.ErrnoException;
  return getSystemErrorMap().get(errno)?.[1] ?? message;
}

/** If the system refuses `action`, the error has the message that `explain` makes of the cause. */
export function orInputError<Result>(action: () => Result, explain: (cause: string) => string): Result {
  try {
    return action();
  } catch (error) {
    throw new InputError(explain(causeOf(error)));
  }
}
