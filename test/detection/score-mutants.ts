// Scores a runner on mutants of connect-es.
import type { Role } from "../../runner/plan/implementations/implementation.js";
import { Baseline } from "./baseline.js";
import { bundle, type Patch } from "./bundle.js";
import { applyMutant, type Mutant, mutantsOf } from "./mutator.js";
import { type Runner, runTrial, type Trial } from "./trial.js";

export interface MutantScore {
  mutant: Mutant;
  outcome: "killed" | "killed by timeout" | "survived";
}

/** The handlers that the client hosts for in-process calls are left out: they are the server's code. */
const PATCHES: Readonly<Record<Role, Patch[]>> = {
  client: [["client-under-test/connect-es/client.ts", "if (request.inProcess)", "if (false)"]],
  server: [],
};

/** Our own runner takes the programs as `npm run conformance` does. */
const EXTENSIONS: Readonly<Record<Role, string[]>> = {
  client: ["flow-control"],
  server: ["journal", "flow-control", "reuse"],
};

const SMOKE = { features: "plain", flags: ["--run", "Basic/**/unary/success"], limitMs: 15_000 } as const;
const BASELINE_REPEATS = 3;

export function connectEsBundle(side: Role): Promise<string> {
  return bundle(side, "connect-es", PATCHES[side]);
}

/** One job for each of the first `count` mutants that the seed gives. */
export async function mutantJobs(
  runner: Runner,
  side: Role,
  seed: string,
  count: number,
): Promise<(() => Promise<MutantScore>)[]> {
  const setUp = runner.command ? {} : { extensions: EXTENSIONS[side], waiversFrom: "connect-es" };
  const base: Trial = { side, program: await connectEsBundle(side), features: "mutants", ...setUp };
  const smoke = await runTrial(runner, { ...base, ...SMOKE });
  if (smoke.ending !== "green") throw new Error(`the unchanged connect-es ${side} fails a plain unary call`);
  const baseline = await Baseline.of(runner, base, BASELINE_REPEATS);
  const score = async (mutant: Mutant): Promise<MutantScore> => {
    const program = applyMutant(base.program, mutant);
    const first = await runTrial(runner, { ...base, ...SMOKE, program });
    const result = first.ending === "green" ? await baseline.catches(program) : first;
    return { mutant, outcome: !result ? "survived" : result.ending === "timeout" ? "killed by timeout" : "killed" };
  };
  return mutantsOf(base.program, `${side} ${seed}`)
    .slice(0, count)
    .map((mutant) => () => score(mutant));
}
