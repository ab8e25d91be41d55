// `npm run bench`. docs/performance.md has the method and the figures.
import { mkdtempDisposableSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { Command } from "commander";
import { integer } from "../../runner/input/flag-values.js";
import { besidePeer } from "./beside-peer.js";
import { ROWS } from "./rows.js";
import { scale } from "./scale.js";

const command = new Command("npm run bench --")
  .option("--peer <folder>", "time the rows beside the connectconformance in this folder")
  .option("--rows <regex>", "only the rows whose names match", ".")
  .option("--repeats <n>", "runs of each runner per row", integer, 5)
  .option("--scale", "time each command on 20,000 and 200,000 runs")
  .parse();
const flags = command.opts<{ peer?: string; rows: string; repeats: number; scale?: boolean }>();
if (!flags.peer && !flags.scale) command.help({ error: true });

const ours = [process.execPath, resolve("dist", "rpc-parity.js")];
using scratch = mkdtempDisposableSync(join(tmpdir(), "rpc-parity-bench-"));
if (flags.peer) {
  const rows = ROWS.filter(({ name }) => new RegExp(flags.rows).test(name));
  await besidePeer(rows, { ours, peer: [resolve(flags.peer, "connectconformance")] }, flags.repeats, scratch.path);
}
if (flags.scale) await scale(ours, scratch.path);
