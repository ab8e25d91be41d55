// Generates cases for the methods of a user's own service. Each case is a scenario of one call.
import type { DescMethod } from "@bufbuild/protobuf";
import * as fc from "fast-check";
import { InputError, quote } from "../../input/input-error.js";
import { didYouMean } from "../../input/suggest.js";
import type { Project } from "../../plan/config/project-config.js";
import type { TransportChoice } from "../../plan/runs/accounting.js";
import type { JsonObject } from "../../recording/json.js";
import type { Subject } from "../../session/subject.js";
import { planService, servicesOf } from "../../subjects/service/project-services.js";
import { methodNamed } from "../../subjects/service/scenarios/step-reader.js";
import { ScenarioSuite } from "../../subjects/service/scenarios/suite-file.js";
import type { ConfiguredService } from "../../subjects/service/service.js";
import { serviceSubject } from "../../subjects/service/subject.js";
import type { CaseGenerator, GeneratorOptions } from "../drafts/generator.js";
import { few, sometimes } from "../drafts/values.js";
import { messageGenerator, type ValueGenerator } from "./messages.js";

/** Its one key is the method, so that a call never shrinks into a call of another. */
type ServiceDraft = Record<string, StepDraft>;

interface StepDraft {
  messages?: Record<string, unknown>[];
}

/** A round of cases has to stay inside the limits of a suite file. */
const MAX_DRAFT_CHARACTERS = 20_000;
const MAX_REQUEST_CHARACTERS = 1_000_000;

export function serviceNamed(project: Project, wanted: string | undefined): ConfiguredService {
  const services = servicesOf(project);
  const names = services.map(({ name }) => name);
  const [service, another] = services.filter(({ name }) => wanted === undefined || name === wanted);
  if (service && !another) return service;
  if (services.length === 0) throw new InputError(`${project.file.path} has no services to explore`);
  const list = ` The services are: ${names.join(", ")}.`;
  if (wanted === undefined) throw new InputError(`say which service to explore, with --service.${list}`);
  throw new InputError(`there is no service ${quote(wanted)}.${didYouMean(wanted, names) || list}`);
}

export async function serviceGenerator(
  service: ConfiguredService,
  methodNames: string[],
  transports: TransportChoice | undefined,
  { suiteName, options, secrets }: GeneratorOptions,
): Promise<CaseGenerator<ServiceDraft>> {
  const { registry } = await service.schema();
  const methods = methodNames.map((name) => methodNamed(name, registry, (text) => new InputError(`--method: ${text}`)));
  const steps = new Map(methods.map((method) => [`${method.parent.typeName}/${method.name}`, stepGenerator(method)]));
  const [first] = steps.keys();
  if (first === undefined) {
    throw new InputError("calls to a service can change its data, so name each method to explore with --method");
  }
  await refuseLoneRuns(service, methods, transports);
  return {
    drafts: fc.oneof(...[...steps].map(([call, { drafts }]) => drafts.map((step) => ({ [call]: step })))),
    plainest: { [first]: {} },
    isPlayable,
    entryOf(draft): JsonObject {
      const [call = first] = Object.keys(draft);
      const written = steps.get(call)?.write(draft[call] ?? {}) as JsonObject;
      return { name: call.replace(/^.*\//, ""), steps: [{ call, ...written, expect: { code: "any" } }] };
    },
    suiteOf: (scenarios) => ({ name: suiteName, service: service.name, scenarios }),
    async load(file): Promise<Subject> {
      const scenarios = new ScenarioSuite(file).scenarios({ registry, transports: [], variables: service.variables });
      return serviceSubject(await planService(service, scenarios, { transports }), secrets, options);
    },
  };
}

/** Only parity judges a generated call, so each method needs two transports. */
async function refuseLoneRuns(
  service: ConfiguredService,
  methods: DescMethod[],
  choice: TransportChoice | undefined,
): Promise<void> {
  const { transports, withoutBidi } = await service.outline();
  const selected = transports.filter((name) => choice?.names.includes(name) ?? true);
  for (const { name, methodKind } of methods) {
    const usable = selected.filter((each) => methodKind !== "bidi_streaming" || !withoutBidi.includes(each));
    if (usable.length > 1) continue;
    const left = usable[0] ? `only ${usable[0]}` : "none";
    throw new InputError(
      `exploring a service compares its transports, and ${left} is left for ${name} of ${service.name}`,
    );
  }
}

function stepGenerator(method: DescMethod): ValueGenerator<StepDraft> {
  const request = messageGenerator(method.input);
  const uploads = method.methodKind === "client_streaming" || method.methodKind === "bidi_streaming";
  return {
    drafts: fc.record({
      messages: uploads ? sometimes(90, few(request.drafts, 17)) : fc.tuple(request.drafts),
    }),
    write: ({ messages = [] }): JsonObject =>
      uploads ? { requests: messages.map(request.write) } : { request: request.write(messages[0] ?? {}) },
  };
}

function isPlayable(draft: ServiceDraft): boolean {
  let repeated = 0;
  const text = JSON.stringify(draft, (key, value) => {
    if (key === "length" && typeof value === "number") repeated += value;
    return value;
  });
  return Object.keys(draft).length === 1 && text.length <= MAX_DRAFT_CHARACTERS && repeated <= MAX_REQUEST_CHARACTERS;
}
