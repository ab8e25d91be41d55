// What `-v` and `--vv` print, in connectconformance's words, and the programs' own logs.
import type { Readable } from "node:stream";
import { print } from "../cli/output/standard-output.js";
import { PatternSet } from "../input/pattern.js";
import { inert, inertLines } from "../report/common/text.js";
import type { DriveOptions } from "../session/play-options.js";
import type { PeerFlags } from "./flags.js";
import type { Permutation } from "./permutations.js";
import type { PeerPlanning } from "./planning.js";
import type { PeerPrograms } from "./programs.js";

const TLS_WORDS = { off: "false", on: "true", mutual: "true (with client certs)" };
const MAX_ECHOED_MIB = 8;

function say(line: string): void {
  print(`${inert(line)}\n`);
}

export function logPlan({ conf, config }: PeerFlags, { settings }: PeerPrograms, loaded: PeerPlanning): void {
  const { suites, permutations, plan, known } = loaded;
  const across = (runs: { setting: Permutation["setting"] }[]): string => {
    const servers = new Set(
      runs.map(({ setting }) => [setting.protocol, setting.version, setting.tls, setting.clientCerts].join()),
    );
    return `${runs.length} test case permutation(s) across ${servers.size} server configuration(s).`;
  };
  if (!(conf ?? config)) say("No config file provided. Using defaults.");
  say(`Computed ${settings.length} config case permutations.`);
  say(
    `Loaded ${suites.length} test suite(s), ${suites.flatMap(({ definition }) => definition.testCases).length} test case template(s).`,
  );
  for (const [kind, patterns] of Object.entries(known)) {
    const set = new PatternSet(patterns);
    const matched = permutations.filter(({ name }) => set.matches(name)).length;
    if (set.size > 0)
      say(`Loaded ${set.size} known ${kind} test case pattern(s) that match ${matched} test case permutation(s).`);
  }
  say(`Computed ${across(permutations)}`);
  if (plan.calls.size < permutations.length) say(`Filtered tests to ${across([...plan.calls.values()])}`);
}

export function runLog({ mode }: PeerPrograms, { vv }: PeerFlags): DriveOptions["log"] {
  const started = new Map<boolean, number>();
  const side = mode === "both" ? "" : `reference-${mode === "client" ? "server" : "client"}`;
  return {
    server: ({ runCount, standIn, httpVersion, protocol, tls }) => {
      const number = (started.get(standIn) ?? 0) + 1;
      started.set(standIn, number);
      say(
        `Running ${runCount} tests with ${standIn ? "grpc-" : ""}${side} for server config #${number} {${httpVersion}, ${protocol}, TLS:${TLS_WORDS[tls]}}...`,
      );
    },
    call: vv
      ? (event, name) =>
          say(`${event === "sent" ? "Sending request" : "Received response"} for ${JSON.stringify(name)}...`)
      : undefined,
  };
}

/** Passes a program's log on as text, up to a limit that keeps a flood from burying the report. */
export function echoStderr(label: string, stderr: Readable): void {
  let passed = 0;
  // Only whole lines go out: two harmless halves could make a command to the terminal's or the log's reader.
  let unfinished = "";
  const flush = (): void => {
    if (unfinished !== "") process.stderr.write(`${inertLines(unfinished)}\n`);
    unfinished = "";
  };
  const echo = (text: string): void => {
    const end = text.lastIndexOf("\n") + 1;
    if (end > 0) process.stderr.write(inertLines(unfinished + text.slice(0, end)));
    unfinished = end > 0 ? text.slice(end) : unfinished + text;
    passed += text.length;
    if (passed < MAX_ECHOED_MIB * 1024 * 1024) return;
    stderr.off("data", echo);
    flush();
    process.stderr.write(`${label} has written over ${MAX_ECHOED_MIB} MiB to stderr; the rest is not shown\n`);
  };
  stderr.on("data", echo).on("close", flush);
}
