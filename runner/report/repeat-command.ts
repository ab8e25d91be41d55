import type { Finding } from "../judge/finding.js";
import type { Header } from "../recording/header.js";

/** A command that runs the finding's example case again, for the shell of the platform that made the recording. */
export function repeatCommand({ example }: Finding, { invocation, platform }: Header): string {
  const words = ["npx", "rpc-parity", ...invocation.before, "--run", example.pattern, ...invocation.after];
  return words.map((word) => shellWord(word, platform)).join(" ");
}

function shellWord(word: string, platform: string): string {
  if (/^[\w./:=+,-]+$/.test(word)) return word;
  // PowerShell and POSIX shells both take what is inside single quotes as it stands.
  return `'${word.replaceAll(platform === "win32" ? /['‘’‚‛]/g : /'/g, platform === "win32" ? "$&$&" : "'\\''")}'`;
}
