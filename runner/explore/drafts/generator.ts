import type { Arbitrary } from "fast-check";
import type { YamlFile } from "../../input/yaml/yaml-file.js";
import type { JsonObject } from "../../recording/json.js";
import type { Secrets } from "../../recording/secrets/secrets.js";
import type { PlayOptions } from "../../session/play-options.js";
import type { Subject } from "../../session/subject.js";

export interface GeneratorOptions {
  suiteName: string;
  options: PlayOptions;
  secrets: Secrets;
}

/**
 * Makes up cases for what is explored: programs, or a user's service.
 *
 * A draft is a case as plain data, in a form that shrinks without knowledge of its meaning: every key may be left
 * out, which gives the plainest choice; a lower number and a shorter list or text are plainer too; and a choice
 * among names is a number.
 */
export interface CaseGenerator<Draft extends object> {
  drafts: Arbitrary<Draft>;
  /** Tried first, to learn whether calls can be made at all. */
  plainest: Draft;
  /** False for a draft that breaks a specification or a limit of the contract, which no program has to cope with. */
  isPlayable(draft: Draft): boolean;
  /** The case as a suite file has it. Its `name` need not be unique. */
  entryOf(draft: Draft): JsonObject;
  suiteOf(entries: JsonObject[]): JsonObject;
  /** Plans a suite's cases, in their order. It may give them to the subject that is `running` from an earlier suite. */
  load(suite: YamlFile, running: Subject | undefined): Promise<Subject>;
}
