// `rpc-parity --compat` and connectconformance, turn about, on the same cases and the same programs.
import { availableParallelism } from "node:os";
import { type Measurement, measure, median, tableHead, tableRow } from "./measure.js";
import type { Row } from "./rows.js";

export async function besidePeer(
  rows: Row[],
  runners: { ours: string[]; peer: string[] },
  repeats: number,
  folder: string,
): Promise<void> {
  console.log(
    tableHead([
      "Program, features",
      "Runs",
      "Peer",
      "Ours",
      "Ratio",
      "Floor",
      "Program CPU",
      "Runner CPU",
      "Peak MB",
      "Same verdicts",
    ]),
  );
  for (const { name, prepare } of rows) {
    const { flags, program, env } = await prepare(folder);
    const [peer, ours]: [Measurement[], Measurement[]] = [[], []];
    for (let turn = 0; turn < repeats; turn++) {
      peer.push(await measure([...runners.peer, ...flags, "--", ...program], program, env));
      ours.push(await measure([...runners.ours, "--compat", ...flags, "--", ...program], program, env));
    }
    const middle = (list: Measurement[], key: Exclude<keyof Measurement, "stdout">): number =>
      median(list.map((each) => each[key]));
    const both = (key: Exclude<keyof Measurement, "stdout">, digits: number): string =>
      [peer, ours].map((list) => middle(list, key).toFixed(digits)).join(" / ");
    const [peerS, oursS] = [middle(peer, "wallS"), middle(ours, "wallS")];
    console.log(
      tableRow([
        name,
        /^Total cases: (\d+)/m.exec(peer[0]?.stdout ?? "")?.[1] ?? "none",
        `${peerS.toFixed(2)} s`,
        `${oursS.toFixed(2)} s`,
        (oursS / peerS).toFixed(2),
        `${(middle(peer, "programCpuS") / availableParallelism()).toFixed(1)} s`,
        both("programCpuS", 1),
        both("runnerCpuS", 1),
        both("peakMb", 0),
        agreement(peer, ours),
      ]),
    );
  }
}

function agreement(peer: Measurement[], ours: Measurement[]): string {
  const verdictsOf = ({ stdout }: Measurement): string =>
    stdout.match(/^(?:FAILED: .*|Total cases: .*)$/gm)?.join("\n") ?? "";
  const [theirs, mine] = [new Set(peer.map(verdictsOf)), new Set(ours.map(verdictsOf))];
  if (mine.size > 1) return "no: ours vary";
  if (![...mine].every((verdicts) => theirs.has(verdicts))) return "no";
  return theirs.size > 1 ? "yes; the peer's vary" : "yes";
}
