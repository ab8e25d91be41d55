// Sorts the deviations of one case into causes: the runs that went wrong in one and the same way.
import { canonical } from "../../recording/json.js";
import type { Waiver } from "../../recording/waiver.js";
import type { Deviation, JudgedRun } from "./deviation.js";

export interface Cause {
  /** The first is the cause, and the rest go with it. */
  deviations: [Deviation, ...Deviation[]];
  /** What the cause is about, with the particulars of the case taken out. */
  category: string;
  judgedRuns: [JudgedRun, ...JudgedRun[]];
}

const STATUS = "status";
const CANCEL = "journal.cancelled";
/** A handler that is not told of a cancel does not end, and neither does what measures it. */
const FOLLOWS_CANCEL = /^(?:journal\.cleanedUp|spans|metrics)/;

/** Paths that show one fault from several angles share a category. The first rule that matches names it. */
const CATEGORIES: [RegExp, string][] = [
  [/^(?:outcome|error\.code)$/, STATUS],
  [/^.*\b(?:requestInfo|journal)\.(headers|requests|timeout)\b.*$/, "request $1"],
  [/^(?:headers|trailers|error\.metadata)\b.*$/, "metadata"],
  [/^firstReply$/, "messages"],
  [/^(messages|requests|error\.details|result)\b.*$/, "$1"],
  [/^(spans|metrics)(?:\[".*?"\]|\.[\w-]+)(.*)$/, "$1$2"],
];

/** In one order, so that runs whose attempts gave the same values share a cause. */
function valuesOf({ value, otherValues = [] }: Deviation): string[] {
  return [value, ...otherValues].map(canonical).sort();
}

function categoryOf({ path }: Pick<Deviation, "path">): string {
  const general = path.replace(/\[\d+\]/g, "").replace(/^(?:calls|steps)\.(?!length$)/, "");
  const rule = CATEGORIES.find(([pattern]) => pattern.test(general));
  return rule ? general.replace(rule[0], rule[1]) : general;
}

export function isStatusPath(path: string): boolean {
  return categoryOf({ path }) === STATUS;
}

export function causesOf(judgedRuns: JudgedRun[], waivers: Waiver[] = []): Cause[] {
  const waiverIndex = ({ waiver }: Deviation): number => (waiver ? waivers.indexOf(waiver) : -1);
  const shown = judgedRuns.flatMap((judged) =>
    [...Map.groupBy(judged.deviations, (each) => `${waiverIndex(each)} ${each.level} ${each.unstable}`)].flatMap(
      ([groupKey, deviations]) =>
        clusters(deviations).map((cluster) => ({
          judged,
          cluster,
          // An unstable value is another each time, and its runs still share one cause.
          key: canonical([
            groupKey,
            judged.run.known ?? null,
            cluster.map((each) => [each.path, each.unstable ? null : valuesOf(each)]),
          ]),
        })),
    ),
  );
  return [...Map.groupBy(shown, ({ key }) => key).values()].map(([{ cluster, judged }, ...rest]) => ({
    deviations: cluster,
    category: categoryOf(cluster[0]),
    judgedRuns: [judged, ...rest.map((each) => each.judged)],
  }));
}

/** Whatever else differs in a run that ended differently goes with that. A scenario's result goes with its calls. */
function clusters(deviations: [Deviation, ...Deviation[]]): [Deviation, ...Deviation[]][] {
  const status = deviations.find((deviation) => categoryOf(deviation) === STATUS);
  if (status) return [[status, ...deviations.filter((deviation) => deviation !== status)]];
  const lead = categoryOf(deviations[0]);
  const cancelDiffers = deviations.some((deviation) => categoryOf(deviation) === CANCEL);
  const causeOf = (category: string): string => {
    if (cancelDiffers && FOLLOWS_CANCEL.test(category)) return CANCEL;
    return category === "result" ? lead : category;
  };
  return [...Map.groupBy(deviations, (deviation) => causeOf(categoryOf(deviation))).values()];
}
