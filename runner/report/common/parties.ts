// Who answers for a run or a finding. The scorecard charges the implementation under test, never its partner.
import type { Finding, Verdict } from "../../judge/findings/finding.js";
import type { ProgramRecord } from "../../recording/header.js";
import type { Coordinates } from "../../recording/records.js";
import { selects } from "../../recording/waiver.js";
import type { Report } from "./report.js";

export interface Party extends Omit<ProgramRecord, "role"> {
  /** A side is one of a scenario's, and a service is a user's own. */
  role: "client" | "server" | "side" | "service";
}

/** For example `server grpc-js 1.14.7`. */
export function partyText({ role, name, version }: Party): string {
  return [role, name, version].filter(Boolean).join(" ");
}

export class Parties {
  private readonly known = new Map<string, Party>();
  /** Those that show a finding when only a partner is with them, or whose own waiver it is. */
  private readonly proven = new Map<Finding, Set<Party>>();
  private readonly charged = new Map<Finding, Set<Party>>();

  constructor({ header, judgement: { findings, verdicts } }: Report) {
    for (const program of header.programs) this.known.set(`${program.role} ${program.name}`, program);
    const owners = new Map(header.rules.waivers.map(({ source, owner }) => [source, owner]));
    for (const finding of findings) {
      const owner = owners.get(finding.waived?.source ?? "");
      this.proven.set(finding, new Set(owner ? [this.party(owner.role, owner.implementation)] : []));
      this.charged.set(finding, new Set());
    }
    const showings = verdicts.filter((verdict) => verdict.findings);
    for (const { at, findings: shown = [] } of showings) {
      const [only, other] = this.underTest(at);
      if (only && !other) for (const finding of shown) this.proven.get(finding)?.add(only);
    }
    for (const { at, findings: shown = [] } of showings) {
      for (const finding of shown) for (const party of this.blamed(finding, at)) this.charged.get(finding)?.add(party);
    }
  }

  /** Names all that are charged with the finding. */
  nameFor(finding: Finding): string {
    return [...(this.charged.get(finding) ?? [])].map(partyText).sort().join(", ");
  }

  /** Where two implementations meet, the run counts for the one that caused its outcome, if that can be told. */
  ofRun({ at, outcome, reason = "", findings = [] }: Verdict): Party[] {
    const present = this.underTest(at);
    if (present.length === 1 || outcome === "passed") return present;
    const deciding = findings.filter(({ waived, level }) => outcome !== "failed" || (!waived && level === "must"));
    const named = ({ role, name }: Party): boolean => reason.includes(`${role} ${name} `);
    const blamed = deciding.flatMap((finding) => this.blamed(finding, at));
    return narrowed(present, deciding.length > 0 ? (party) => blamed.includes(party) : named);
  }

  private blamed(finding: Finding, at: Coordinates): Party[] {
    const selectors = finding.where.filter((selector) => selects(selector, at));
    const suspects = narrowed(this.underTest(at), (party) => this.proven.get(finding)?.has(party) ?? false);
    return narrowed(suspects, ({ role }) => selectors.some((selector) => role in selector));
  }

  private underTest({ client, server, side }: Coordinates): Party[] {
    if (side !== undefined) return [this.party("side", side)];
    if (client === undefined || server === undefined) return [this.party("service", server ?? "")];
    return narrowed([this.party("client", client), this.party("server", server)], ({ partner }) => !partner);
  }

  private party(role: Party["role"], name: string): Party {
    return this.known.getOrInsertComputed(`${role} ${name}`, () => ({ role, name }));
  }
}

/** Those that pass the test, or all of them if it tells nothing. */
function narrowed(parties: Party[], test: (party: Party) => boolean): Party[] {
  const passing = parties.filter(test);
  return passing.length > 0 ? passing : parties;
}
