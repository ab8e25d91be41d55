// What `-v` and `--vv` print, in connectconformance's words.
import { HTTPVersionSchema, ProtocolSchema } from "../gen/connectrpc/conformance/v1/config_pb.js";
import { PatternSet } from "../input/pattern.js";
import type { PlayOptions } from "../session/play-options.js";
import type { PeerFlags } from "./flags.js";
import type { Permutation } from "./permutations.js";
import type { PeerPlanning } from "./plan.js";
import type { PeerPrograms } from "./programs.js";

const TLS_WORDS = { off: "false", on: "true", mutual: "true (with client certs)" };

type Say = (line: string) => void;

export function logPlan({ conf, config }: PeerFlags, { settings }: PeerPrograms, loaded: PeerPlanning, say: Say): void {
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

export function runLog({ mode }: PeerPrograms, { vv }: PeerFlags, say: Say): PlayOptions["log"] {
  const started = new Map<boolean, number>();
  const side = mode === "both" ? "" : `reference-${mode === "client" ? "server" : "client"}`;
  return {
    server: (calls) => {
      const [{ run, setting }] = calls;
      const { standIn = false } = run;
      const number = (started.get(standIn) ?? 0) + 1;
      started.set(standIn, number);
      const names = [HTTPVersionSchema.value[setting.version].name, ProtocolSchema.value[setting.protocol].name];
      const config = `#${number} {${names.join(", ")}, TLS:${TLS_WORDS[run.at.tls ?? "off"]}}`;
      say(`Running ${calls.length} tests with ${standIn ? "grpc-" : ""}${side} for server config ${config}...`);
    },
    call: vv
      ? (event, name) =>
          say(`${event === "sent" ? "Sending request" : "Received response"} for ${JSON.stringify(name)}...`)
      : undefined,
  };
}
