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
