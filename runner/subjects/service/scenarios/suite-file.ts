// A file of scenarios. Its outline needs no schema, so a filter can pass over a service without loading anything.
import { dirname, resolve } from "node:path";
import type { Registry } from "@bufbuild/protobuf";
import { parseChecked } from "../../../input/yaml/checked-yaml.js";
import type { YamlFile } from "../../../input/yaml/yaml-file.js";
import { plainValue, type YamlNode } from "../../../input/yaml/yaml-node.js";
import { expandTemplates } from "../../../input/yaml/yaml-templates.js";
import { noSuchTransport } from "../../../plan/config/transport-names.js";
import type { Recipe } from "../../../process/recipe.js";
import type { Json } from "../../../recording/json.js";
import type { Scenario, Step } from "./scenario.js";
import { StepReader } from "./step-reader.js";
import { scenarioSuiteSchema, type WrittenStep, type WrittenSuite } from "./suite-schema.js";
import { Scope } from "./variables.js";

/** What a suite may refer to. */
interface SuiteContext {
  registry: Registry;
  /** The variables that the service gives to every step. */
  variables: string[];
  /** The transports that `only` may name. */
  transports: string[];
}

export class ScenarioSuite {
  readonly file: YamlFile;
  readonly written: WrittenSuite;
  /** The scenarios, without their steps. */
  readonly outlines: Scenario[];

  constructor(source: YamlFile) {
    this.file = expandTemplates(source, { keepsOtherVariables: true });
    const suite = parseChecked(this.file, scenarioSuiteSchema);
    this.written = suite;
    const suiteSides = this.recipes(suite.sides);
    const sources = this.file.sourcesOf(suite.scenarios.map((_, index) => this.node(["scenarios", index])));
    this.outlines = suite.scenarios.map((own, index) => ({
      suite: suite.name,
      name: own.name,
      source: sources[index],
      steps: [],
      sides: this.recipes(own.sides) ?? suiteSides,
      only: own.only ?? suite.only,
      normalisers: [...suite.normalisers, ...own.normalisers],
      comparedHeaders: [...suite.compareHeaders, ...own.compareHeaders],
      timeoutMs: own.timeoutMs ?? suite.timeoutMs,
    }));
  }

  scenarios(context: SuiteContext): Scenario[] {
    return this.outlines.map((outline, index) => {
      const keys = ["scenarios", index];
      const own = this.written.scenarios[index];
      const scope = new Scope(this.file, [...context.variables, ...(outline.sides?.length ? ["side"] : [])]);
      const reader = new StepReader(scope, context.registry);
      const read = (steps: WrittenStep[], at: PropertyKey[], levels: PropertyKey[][]): Step[] => {
        const headers = levels.map((level) => this.file.nodeAt([...level, "headers"]));
        return steps.map((step, position) => reader.read(step, this.node([...at, position]), headers));
      };
      const reset = read(this.written.reset, ["reset"], [[]]);
      const steps = read(own?.steps ?? [], [...keys, "steps"], [[], keys]);
      const scenario = { ...outline, reset, steps, environment: scope.environment };
      this.check(scenario, keys, context);
      return { ...scenario, written: plainValue(this.node(keys)) as Json };
    });
  }

  private check({ steps, only, sides = [] }: Scenario, keys: PropertyKey[], context: SuiteContext): void {
    const placeOf = (key: string): PropertyKey[] => (this.file.nodeAt([...keys, key]) ? [...keys, key] : [key]);
    if (!steps.some((step) => step.state !== undefined || (step.kind === "call" && !step.poll))) {
      throw this.file.errorAt(keys, "the scenario compares nothing. Add a `call`, or give a step a `state`.");
    }
    const unknown = only?.transports.find((name) => !context.transports.includes(name));
    if (unknown !== undefined) throw this.file.errorAt(placeOf("only"), noSuchTransport(unknown, context.transports));
    const needsUrl = sides.find(({ command, env }) => JSON.stringify([command, env]).includes("${url}"));
    if (needsUrl && !context.variables.includes("url")) {
      const message = "only a service with `server` or `url` has a ${url}.";
      throw this.file.errorAt([...placeOf("sides"), needsUrl.name], message);
    }
  }

  private recipes(sides: WrittenSuite["sides"]): Recipe[] | undefined {
    const base = dirname(this.file.path);
    return (
      sides && Object.entries(sides).map(([name, side]) => ({ ...side, name, folder: resolve(base, side.folder) }))
    );
  }

  private node(keys: PropertyKey[]): YamlNode {
    return this.file.nodeAt(keys) ?? this.file.root;
  }
}
