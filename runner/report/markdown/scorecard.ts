// The tables of `--markdown`, as blocks.
import type { Verdict } from "../../judge/findings/finding.js";
import { type Attribution, type Participant, participantText } from "../common/attribution.js";
import { tally } from "../common/tally.js";
import { escaped, table } from "./markdown-text.js";

const COLUMNS = ["passed", "failed", "known", "unsupported", "skipped"] as const;
type Score = Record<(typeof COLUMNS)[number], number>;

const ROLE_TITLES: Record<Participant["role"], string> = {
  client: "Clients",
  server: "Servers",
  side: "Sides of scenarios",
  service: "Services",
};

export function scorecard(verdicts: Verdict[], attribution: Attribution): string[] {
  const runs = new Map<Participant, Verdict[]>();
  for (const verdict of verdicts) {
    for (const participant of attribution.ofRun(verdict)) runs.getOrInsert(participant, []).push(verdict);
  }
  const ranked = [...runs].sort(([a], [b]) => participantText(a).localeCompare(participantText(b), "en"));
  if (ranked.length === 0) return [];
  return [
    "## Scorecard",
    "A run counts for the implementation under test in it. Failed takes in errored runs, and known ones are waived.",
    table(
      ["Implementation", ...COLUMNS],
      ranked.map(([participant, own]) => [escaped(participantText(participant)), ...figures(scoreOf(own))]),
    ),
    ...Object.entries(ROLE_TITLES).flatMap(([role, title]) => {
      const ofRole = ranked.filter(([participant]) => participant.role === role);
      return ofRole.length > 0 ? [`### ${title} by subject`, byTopic(ofRole)] : [];
    }),
    ...pairGrid(verdicts),
  ];
}

function scoreOf(verdicts: Verdict[]): Score {
  const { passed, failed, errored, known, skipped } = tally(verdicts);
  const unsupported = verdicts.filter((verdict) => verdict.unsupported).length;
  return { passed, failed: failed + errored, known, unsupported, skipped: skipped - unsupported };
}

function figures(score: Score): string[] {
  return COLUMNS.map((column) => stressed(column, score[column], String(score[column])));
}

function cell(verdicts: Verdict[] = []): string {
  const score = scoreOf(verdicts);
  return COLUMNS.filter((column) => score[column] > 0)
    .map((column) => stressed(column, score[column], `${score[column]} ${column}`))
    .join(", ");
}

function stressed(column: keyof Score, amount: number, text: string): string {
  return column === "failed" && amount > 0 ? `**${text}**` : text;
}

function byTopic(runs: [Participant, Verdict[]][]): string {
  const columns = runs.map(([, own]) => Map.groupBy(own, ({ subject }) => subject));
  const topics = [...new Set(columns.flatMap((column) => [...column.keys()]))].sort();
  return table(
    ["Subject", ...runs.map(([{ name, role }]) => escaped(name || role))],
    topics.map((topic) => [escaped(topic), ...columns.map((column) => cell(column.get(topic)))]),
  );
}

function pairGrid(verdicts: Verdict[]): string[] {
  const paired = verdicts.filter(({ at }) => at.client !== undefined && at.server !== undefined);
  const byClient = [...Map.groupBy(paired, ({ at }) => at.client ?? "")].sort(([a], [b]) => a.localeCompare(b, "en"));
  const servers = [...new Set(paired.map(({ at }) => at.server ?? ""))].sort();
  if (byClient.length * servers.length < 2) return [];
  const rows = byClient.map(([client, own]) => {
    const byServer = Map.groupBy(own, ({ at }) => at.server);
    return [escaped(client), ...servers.map((server) => cell(byServer.get(server)))];
  });
  return ["### Client by server", table(["Client \\ server", ...servers.map(escaped)], rows)];
}
