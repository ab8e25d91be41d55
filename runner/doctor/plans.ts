import { StreamType } from "../gen/connectrpc/conformance/v1/config_pb.js";
import { peerPermutations } from "../peer/permutations.js";
import { planPeer } from "../peer/plan.js";
import { peerPrograms } from "../peer/programs.js";
import type { Role } from "../plan/implementations/implementation.js";
import { coordinatesOf } from "../plan/runs/coordinates.js";
import { RunFilter } from "../plan/runs/filter.js";
import type { CallPlan } from "../plan/runs/planned-call.js";
import { isRelevant } from "../plan/runs/relevance.js";
import { builtInSuites } from "../plan/suites/built-in-suites.js";

const FIRST_SUITE = "Basic";
/** The likeliest first, since a program without a feature file is tried on each in turn. */
const TRANSPORT_ORDER = ["connect-h1", "grpc-h2", "connect-h2", "grpc-web-h1", "grpc-web-h2"];

/** On each transport, the first suite under the plainest codec and compression that the program has. */
export function plansFor(role: Role, featureFile: string | undefined, command: string[]): CallPlan[] {
  const programs = peerPrograms(role, featureFile, command);
  const suites = builtInSuites().filter(({ definition }) => definition.name === FIRST_SUITE);
  const usable = programs.settings
    .filter((setting) => !setting.tls && suites.some(({ definition }) => isRelevant(definition, setting)))
    .sort((a, b) => a.codec - b.codec || a.compression - b.compression);
  const groups = [
    ...Map.groupBy(usable, (setting) => Object.values(coordinatesOf(setting, programs.pair)).join()).values(),
  ];
  return TRANSPORT_ORDER.flatMap((transport) => {
    const settings = groups.find(([first]) => coordinatesOf(first, programs.pair).transport === transport);
    if (!settings?.some(({ streamType }) => streamType === StreamType.UNARY)) return [];
    const permutations = peerPermutations(suites, settings, role)
      .filter(({ standIn }) => !standIn)
      .sort((a, b) => a.setting.streamType - b.setting.streamType);
    return planPeer({ ...programs, permutations, filter: new RunFilter() });
  });
}
