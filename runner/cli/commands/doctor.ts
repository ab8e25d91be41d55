// `rpc-parity doctor`
import { type Diagnosis, diagnose } from "../../doctor/diagnosis.js";
import { StreamType } from "../../gen/connectrpc/conformance/v1/config_pb.js";
import { InputError } from "../../input/input-error.js";
import { PatternSet } from "../../input/pattern.js";
import { isRelevant, peerPermutations } from "../../peer/permutations.js";
import { planPeer } from "../../peer/plan.js";
import { peerPrograms } from "../../peer/programs.js";
import type { Role } from "../../plan/implementations/implementation.js";
import { coordinatesOf } from "../../plan/runs/coordinates.js";
import { RunFilter } from "../../plan/runs/filter.js";
import type { CallPlan } from "../../plan/runs/planned-call.js";
import { builtInSuites } from "../../plan/suites/built-in-suites.js";
import { ensureTemporarySpace } from "../../process/temporary-folder.js";
import { shellCommand } from "../../report/common/repeat-command.js";
import { count, indented, inert, paint, styleFor, type TextStyle } from "../../report/common/text.js";
import { blocks, causeBlocks } from "../../report/terminal/terminal.js";
import { setVerdict } from "../output/ending.js";
import { print } from "../output/standard-output.js";

export interface DoctorFlags {
  mode?: Role;
  conf?: string;
  timeout: number;
}

const FIRST_SUITE = "Basic";
/** The likeliest first, since a program without a feature file is tried on each in turn. */
const TRANSPORT_ORDER = ["connect-h1", "grpc-h2", "connect-h2", "grpc-web-h1", "grpc-web-h2"];
const MAX_TIMEOUT_S = 86_400;
const INDENT = "      ";

export async function doctor(command: string[], flags: DoctorFlags): Promise<void> {
  const { mode, conf, timeout } = flags;
  if (timeout < 1 || timeout > MAX_TIMEOUT_S) throw new InputError(`--timeout has to be from 1 to ${MAX_TIMEOUT_S}`);
  ensureTemporarySpace();
  const roles: Role[] = mode ? [mode] : ["server", "client"];
  const diagnosis = await diagnose(new Map(roles.map((role) => [role, plansFor(role, conf, command)])), timeout * 1000);
  print(diagnosisText(diagnosis, command, flags, styleFor(process.stdout)));
  setVerdict(diagnosis.report?.judgement.green ? 0 : 1);
}

/** On each transport, the first suite under the plainest codec and compression that the program has. */
function plansFor(role: Role, featureFile: string | undefined, command: string[]): CallPlan[] {
  const programs = peerPrograms(role, featureFile, command);
  const suites = builtInSuites().filter(({ definition }) => definition.name === FIRST_SUITE);
  const usable = programs.settings
    .filter((setting) => !setting.tls && suites.some(({ definition }) => isRelevant(definition, setting)))
    .sort((a, b) => a.codec - b.codec || a.compression - b.compression);
  const channels = [
    ...Map.groupBy(usable, (setting) => Object.values(coordinatesOf(setting, programs.pair)).join()).values(),
  ];
  return TRANSPORT_ORDER.flatMap((transport) => {
    const settings = channels.find(([first]) => coordinatesOf(first, programs.pair).transport === transport);
    if (!settings?.some(({ streamType }) => streamType === StreamType.UNARY)) return [];
    const permutations = peerPermutations(suites, settings, role)
      .filter(({ standIn }) => !standIn)
      .sort((a, b) => a.setting.streamType - b.setting.streamType);
    const none = new PatternSet([]);
    return planPeer({ ...programs, permutations, filter: new RunFilter([], []), knownFailing: none, knownFlaky: none });
  });
}

function diagnosisText(diagnosis: Diagnosis, command: string[], { mode, conf }: DoctorFlags, style: TextStyle): string {
  const { role, examination, report } = diagnosis;
  const { passed, symptom, recognised } = examination;
  const ok = (text: string): string => `${paint(style, "green", "ok")}    ${inert(`it ${text}`)}`;
  const failed = (what: string, advice: string): string[] => [
    `${paint(style, "red", "FAIL")}  ${indented(what, INDENT).join("\n").trimStart()}`,
    ...indented(`Try: ${advice}.`, INDENT),
  ];
  const heading =
    mode || recognised
      ? `Checking a ${role} program.`
      : "It answers neither as a server nor as a client (--mode says which it is). As a server:";
  const steps = [heading, ...passed.map(ok)];
  if (symptom || !report)
    return blocks([[...steps, ...(symptom ? failed(symptom.message, symptom.advice) : [])].join("\n")]);
  const { green, verdicts, findings } = report.judgement;
  const calls = `the first suite (${count(verdicts.length, "call")})`;
  const words = ["--mode", role, ...(conf ? ["--conf", conf] : []), "--", ...command];
  if (green) {
    const next = inert(shellCommand(["npx", "rpc-parity", ...words], process.platform));
    return blocks([[...steps, ok(`passes ${calls}`)].join("\n"), `The program keeps the contract. Next: ${next}`]);
  }
  const advice = "see below, and `rpc-parity show CASE`. Declare stream types that it lacks with --conf";
  const invocation = { before: words.slice(0, words.indexOf("--")), after: words.slice(words.indexOf("--")) };
  return blocks([
    [...steps, ...failed(`it does not pass ${calls}`, advice)].join("\n"),
    ...causeBlocks({ ...report, header: { ...report.header, invocation } }, findings, style),
  ]);
}
