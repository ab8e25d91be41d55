// Waivers name cases, and a generated case has no name that they know. They are matched by what they accept.
import type { CaseJudgement } from "../../judge/case-judge.js";
import { isStatusPath } from "../../judge/findings/causes.js";
import { accepts, CaseWaivers } from "../../judge/waivers/waivers.js";
import { isObject, type Json } from "../../recording/json.js";
import type { Coordinates } from "../../recording/records.js";
import type { Waiver } from "../../recording/waiver.js";
import { kindOfValue, waiverOfEnding } from "./symptoms.js";

/** What is wrong here comes before the end of a call, and is no consequence of it. */
const UPSTREAM = /^wire\.|\.timeout$/;

/** Accepts a value of the same kind, at the same path, in the runs that a waiver covers. */
export class AlikeWaivers extends CaseWaivers {
  override accepting(at: Coordinates, path: string, value: Json): Waiver | undefined {
    const general = generalPath(path);
    return this.covering(at).find(({ accept }) => {
      const entries = Object.entries(accept);
      // The other paths of a waived ending are its consequences, and say nothing of a call that ends well.
      const ofEnding = entries.some(([own]) => isStatusPath(own));
      const causes = entries.filter(([own]) => !ofEnding || isStatusPath(own) || UPSTREAM.test(own));
      return causes.some(([own, accepted]) => generalPath(own) === general && isAlike(accepted, path, value));
    });
  }
}

/** Without positions in lists and the names of headers. */
function generalPath(path: string): string {
  return path
    .replace(/\[\d+\]/g, "")
    .replace(/^.*\b(?:requestInfo|journal)\.(?=headers|requests|timeout)/, "request.")
    .replace(/\b(headers|trailers|metadata)[.[].*$/, "$1");
}

function isAlike(accepted: Json, path: string, value: Json): boolean {
  if (!isObject(accepted)) return kindOfValue(path, accepted) === kindOfValue(path, value);
  if (Array.isArray(accepted.anyOf)) return accepted.anyOf.some((option) => isAlike(option, path, value));
  return accepts(accepted, value);
}

/** The waivers that were found alike, rewritten to name this case and its values, as the judge of a report needs. */
export function exactWaivers({ record, judgedRuns }: CaseJudgement): Waiver[] {
  const waived = [...judgedRuns.values()].flatMap((judged) =>
    judged.deviations.flatMap(({ path, value, waiver = waiverOfEnding(judged) }) =>
      waiver ? [{ path, value, waiver }] : [],
    ),
  );
  return [...Map.groupBy(waived, ({ waiver }) => waiver)].map(([waiver, own]) => {
    const byPath = [...Map.groupBy(own, ({ path }) => path)];
    const accept = Object.fromEntries(byPath.map(([path, seen]) => [path, { anyOf: seen.map(({ value }) => value) }]));
    return { ...waiver, case: [record.name], accept, elsewhere: undefined, intermittent: true };
  });
}
