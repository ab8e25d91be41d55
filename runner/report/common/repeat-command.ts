import type { Finding } from "../../judge/findings/finding.js";
import type { Header } from "../../recording/header.js";

/** A command that shows the finding's example case again, for the shell of the platform that made the recording. */
export function repeatCommand({ example: { pattern }, waived }: Finding, { invocation, platform }: Header): string {
  const { before, after } = invocation;
  const unwaived = waived && before[0] === "run" && !before.includes("--no-waivers") ? ["--no-waivers"] : [];
  // A pattern that starts with `@` would name a file of patterns.
  const filter = ["--run", pattern.startsWith("@") ? `**/${pattern}` : pattern];
  const words = ["npx", "rpc-parity", ...before, ...unwaived, ...filter, ...after];
  return shellCommand(words, platform);
}

export function shellCommand(words: string[], platform: string): string {
  return words.map(platform === "win32" ? powerShellWord : posixWord).join(" ");
}

/** What no output prints as it is (see `inert`), so the shell has to make it from a number. */
const UNPRINTABLE = /(?! )[\p{Cc}\p{Cf}\p{Z}]|#(?=#\w*\[)/u;

function posixWord(word: string): string {
  if (/^[\w./:+,-][\w./:=+,-]*$/.test(word)) return word;
  if (!UNPRINTABLE.test(word)) return `'${word.replaceAll("'", "'\\''")}'`;
  const octal = (text: string): string =>
    [...Buffer.from(text)].map((byte) => `\\0${byte.toString(8).padStart(3, "0")}`).join("");
  // Some shells expand `!` inside double quotes, whatever other quotes stand around it.
  return `"$(printf %b '${word.replace(new RegExp(`${UNPRINTABLE.source}|['\\\\!]`, "gu"), octal)}')"`;
}

function powerShellWord(word: string): string {
  // PowerShell keeps a bare `--` for itself, and takes typographic quotes for plain ones.
  if (/^(?!--$)[\w./+-]+$/.test(word)) return word;
  const quoted = `'${word.replace(/['‘’‚‛]/g, "$&$&")}'`;
  if (!UNPRINTABLE.test(word)) return quoted;
  const numbered = (text: string): string => `' + [char]::ConvertFromUtf32(${text.codePointAt(0)}) + '`;
  return `(${quoted.replace(new RegExp(UNPRINTABLE, "gu"), numbered)})`;
}
