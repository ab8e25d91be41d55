import { contains } from "../../recording/json.js";
import type { BlindSpot, Coordinates } from "../../recording/records.js";
import type { JudgedRun } from "../findings/deviation.js";

export function blindSpotsAt(at: Coordinates, all: BlindSpot[] = []): BlindSpot[] {
  return all.filter(({ role, implementation }) => at[role] === implementation);
}

/** Whether a manifest says that the SDK's API cannot show this path. */
export function isHidden({ blindSpots, observations }: JudgedRun, path: string): boolean {
  const failed = observations[0]?.calls[0]?.error !== undefined;
  // What a server cannot see is missing from its echo of the request as well as from its journal.
  const asJournal = path.replace(/^.*\brequestInfo\./, "journal.");
  return blindSpots.some(
    (spot) => (failed || spot.when !== "error") && (contains(spot.path, path) || contains(spot.path, asJournal)),
  );
}
