// Which implementation, side or service a run or a finding counts against.
// The scorecard charges the implementation under test, never its partner.
import type { Finding, Verdict } from "../../judge/findings/finding.js";
import type { ProgramRecord } from "../../recording/header.js";
import type { Coordinates } from "../../recording/records.js";
import { selects } from "../../recording/waiver.js";
import type { Report } from "./report.js";

export interface Participant extends Omit<ProgramRecord, "role"> {
  /** A side is one of a scenario's, and a service is a user's own. */
  role: "client" | "server" | "side" | "service";
}

/** For example `server grpc-js 1.14.7`. */
export function participantText({ role, name, version }: Participant): string {
  return [role, name, version].filter(Boolean).join(" ");
}

export class Attribution {
  private readonly known = new Map<string, Participant>();
  /** Those that show a finding when only a partner is with them, or whose own waiver it is. */
  private readonly proven = new Map<Finding, Set<Participant>>();
  private readonly charged = new Map<Finding, Set<Participant>>();

  constructor({ header, judgement: { findings, verdicts } }: Report) {
    for (const program of header.programs) this.known.set(`${program.role} ${program.name}`, program);
    const owners = new Map(header.rules.waivers.map(({ source, owner }) => [source, owner]));
    for (const finding of findings) {
      const owner = owners.get(finding.waived?.source ?? "");
      this.proven.set(finding, new Set(owner ? [this.participant(owner.role, owner.implementation)] : []));
      this.charged.set(finding, new Set());
    }
    const showings = verdicts.filter((verdict) => verdict.findings);
    for (const { at, findings: shown = [] } of showings) {
      const [only, other] = this.underTest(at);
      if (only && !other) for (const finding of shown) this.proven.get(finding)?.add(only);
    }
    for (const { at, findings: shown = [] } of showings) {
      for (const finding of shown)
        for (const participant of this.blamed(finding, at)) this.charged.get(finding)?.add(participant);
    }
  }

  /** Names all that are charged with the finding. */
  nameFor(finding: Finding): string {
    return [...(this.charged.get(finding) ?? [])].map(participantText).sort().join(", ");
  }

  /** Where two implementations meet, the run counts for the one that caused its outcome, if that can be told. */
  ofRun({ at, outcome, reason = "", findings = [] }: Verdict): Participant[] {
    const present = this.underTest(at);
    if (present.length === 1 || outcome === "passed") return present;
    const deciding = findings.filter(({ waived, level }) => outcome !== "failed" || (!waived && level === "must"));
    const named = ({ role, name }: Participant): boolean => reason.includes(`${role} ${name} `);
    const blamed = deciding.flatMap((finding) => this.blamed(finding, at));
    return narrowed(present, deciding.length > 0 ? (participant) => blamed.includes(participant) : named);
  }

  private blamed(finding: Finding, at: Coordinates): Participant[] {
    const selectors = finding.where.filter((selector) => selects(selector, at));
    const suspects = narrowed(this.underTest(at), (participant) => this.proven.get(finding)?.has(participant) ?? false);
    return narrowed(suspects, ({ role }) => selectors.some((selector) => role in selector));
  }

  private underTest({ client, server, side }: Coordinates): Participant[] {
    if (side !== undefined) return [this.participant("side", side)];
    if (client === undefined || server === undefined) return [this.participant("service", server ?? "")];
    return narrowed(
      [this.participant("client", client), this.participant("server", server)],
      ({ partner }) => !partner,
    );
  }

  private participant(role: Participant["role"], name: string): Participant {
    return this.known.getOrInsertComputed(`${role} ${name}`, () => ({ role, name }));
  }
}

/** Those that pass the test, or all of them if it tells nothing. */
function narrowed(participants: Participant[], test: (participant: Participant) => boolean): Participant[] {
  const passing = participants.filter(test);
  return passing.length > 0 ? passing : participants;
}
