// Cutting a plan into parts for the jobs of a CI matrix.
import { createHash } from "node:crypto";
import { InputError, quote } from "../../input/input-error.js";
import type { Shard } from "../../recording/header.js";
import { NO_TRANSPORT, type PlanEntry } from "./accounting.js";

/** A case stays whole, since its runs are compared with each other. The heaviest go first, each to the lightest shard. */
export function takeShard(cases: PlanEntry[], written: string): Shard {
  const [, index = 0, count = 0] = /^(\d{1,4})\/(\d{1,4})$/.exec(written)?.map(Number) ?? [];
  if (index < 1 || index > count)
    throw new InputError(`--shard takes i/n with i from 1 to n, such as 2/4, not ${quote(written)}`);
  // Skipped runs count too: they depend on the machine, and every job has to reach the same split.
  const byWeight = cases
    .map(({ runs }, position) => ({ position, weight: runs.filter(({ at }) => at.transport !== NO_TRANSPORT).length }))
    .sort((a, b) => b.weight - a.weight);
  const playable = byWeight.filter(({ weight }) => weight > 0).length;
  if (count > playable)
    throw new InputError(`--shard asks for ${count} shards, and the number of cases is ${playable}`);
  const loads = new Array<number>(count).fill(0);
  const positions = byWeight.flatMap(({ position, weight }) => {
    const lightest = loads.indexOf(Math.min(...loads));
    loads[lightest] = (loads[lightest] ?? 0) + weight;
    return lightest === index - 1 ? [position] : [];
  });
  const digest = createHash("sha256");
  for (const { case: record, runs, content } of cases) {
    // Each job may have the same files at other paths, and a missing toolchain narrows a case on one machine only.
    const portable = { ...record, source: undefined, narrowed: undefined };
    digest.update(JSON.stringify([portable, runs.map(({ name }) => name), content?.()]));
  }
  return { index, count, plan: digest.digest("hex").slice(0, 16), positions: positions.sort((a, b) => a - b) };
}
