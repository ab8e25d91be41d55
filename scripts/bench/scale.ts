// How time and memory grow with the number of runs, through each command.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { measure, tableHead, tableRow } from "./measure.js";

const SIZES = [20_000, 200_000];
/** Five transports, two codecs and two compressions. */
const RUNS_PER_CASE = 20;

function suiteOf(runs: number): string {
  const testCases = Array.from({ length: runs / RUNS_PER_CASE }, (_, index) => ({
    name: `case-${index}`,
    streamType: "unary",
    requestHeaders: { "x-number": String(index) },
    requestMessages: [
      { responseDefinition: { responseData: { text: `reply ${index}` }, responseTrailers: { "x-done": "yes" } } },
    ],
  }));
  return JSON.stringify({ name: "Scale", testCases });
}

export async function scale(ours: string[], folder: string): Promise<void> {
  const at = (name: string): string => join(folder, name);
  const selection = ["--client", "reference", "--server", "reference", "--test-file", at("scale.yaml")];
  const outputs = [
    "--report-json",
    at("r.json"),
    "--junit",
    at("r.xml"),
    "--html",
    at("r.html"),
    "--markdown",
    at("r.md"),
  ];
  const commands: Record<string, string[]> = {
    "`run`, with every output": ["run", ...selection, "--record", at("r.jsonl"), ...outputs],
    "`report`, with every output": ["report", at("r.jsonl"), ...outputs],
    "`compare`": ["compare", at("r.jsonl"), at("r.jsonl")],
    "`list`": ["list", ...selection],
  };
  const rows = new Map(Object.keys(commands).map((name): [string, string[]] => [name, []]));
  for (const runs of SIZES) {
    writeFileSync(at("scale.yaml"), suiteOf(runs));
    for (const [name, words] of Object.entries(commands)) {
      const { wallS, peakMb, stdout } = await measure([...ours, ...words]);
      if (stdout === "") throw new Error(`${name} printed nothing, so it did not work`);
      rows.get(name)?.push(`${wallS.toFixed(1)} s, ${peakMb.toFixed(0)} MB`);
    }
  }
  console.log(tableHead(["Command", ...SIZES.map((runs) => `${runs.toLocaleString("en")} runs`)]));
  for (const [name, cells] of rows) console.log(tableRow([name, ...cells]));
}
