import { protocolOf } from "../../contract/transports.js";
import type { CaseRecord, Coordinates } from "../../recording/records.js";
import type { JudgedRun } from "../findings/deviation.js";

/** Runs that differ in one way only: their client, their server, their side, or their transport and axes. */
export interface Group {
  varies: keyof Coordinates;
  members: JudgedRun[];
}

const ROLES = ["client", "server", "side"] as const;

export function comparisonGroups(judgedRuns: JudgedRun[], { call }: CaseRecord): Group[] {
  const groupsBy = (varies: keyof Coordinates, fixed: (at: Coordinates) => (string | undefined)[]): Group[] =>
    [...Map.groupBy(judgedRuns, ({ run }) => fixed(run.at).join("\n")).values()]
      .filter((members) => members.length > 1)
      .map((members) => ({ varies, members }));
  return [
    ...groupsBy("transport", (at) => [
      ...ROLES.map((role) => at[role]),
      call?.raw ? protocolOf(at.transport) : "",
      call?.sizeLimited ? at.codec : "",
    ]),
    ...ROLES.filter((role) => judgedRuns.some(({ run }) => run.at[role] !== judgedRuns[0]?.run.at[role])).flatMap(
      (role) =>
        groupsBy(role, (at) => [
          ...ROLES.map((other) => (other === role ? "" : at[other])),
          at.transport,
          at.codec,
          at.compression,
          at.tls,
        ]),
    ),
  ];
}
