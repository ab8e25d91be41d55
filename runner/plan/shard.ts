// Cutting a plan into parts for the jobs of a CI matrix.
import { createHash } from "node:crypto";
import { InputError, quote } from "../input/input-error.js";
import type { Shard } from "../recording/header.js";
import type { PlannedCase } from "../recording/records.js";

/** A case stays whole, since its runs are compared with each other. The heaviest go first, each to the lightest shard. */
export function takeShard(cases: PlannedCase[], written: string): Shard {
  const [, index = 0, count = 0] = /^(\d{1,4})\/(\d{1,4})$/.exec(written)?.map(Number) ?? [];
  if (index < 1 || index > count)
    throw new InputError(`--shard takes i/n with i from 1 to n, such as 2/4, not ${quote(written)}`);
  if (count > cases.length)
    throw new InputError(`--shard asks for ${count} shards, and the number of cases is ${cases.length}`);
  // Skipped runs count too: they depend on the machine, and every job has to reach the same split.
  const byWeight = cases
    .map(({ runs }, position) => ({ position, weight: runs.length }))
    .sort((a, b) => b.weight - a.weight);
  const loads = new Array<number>(count).fill(0);
  const positions = byWeight.flatMap(({ position, weight }) => {
    const lightest = loads.indexOf(Math.min(...loads));
    loads[lightest] = (loads[lightest] ?? 0) + weight;
    return lightest === index - 1 ? [position] : [];
  });
  const digest = createHash("sha256");
  // Each job may have the same files at other paths.
  for (const { case: record, runs } of cases)
    digest.update(JSON.stringify([{ ...record, source: undefined }, runs.map(({ name }) => name)]));
  return { index, count, plan: digest.digest("hex").slice(0, 16), positions: positions.sort((a, b) => a - b) };
}
