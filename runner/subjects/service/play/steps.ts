// Plays the steps of one run.
import { setTimeout } from "node:timers/promises";
import { toBinary } from "@bufbuild/protobuf";
import type { Transport } from "@connectrpc/connect";
import { givesOneReply } from "../../../contract/methods.js";
import type { Launch } from "../../../process/child.js";
import { within } from "../../../process/wait.js";
import { type Json, type JsonObject, type Path, pathText } from "../../../recording/json.js";
import type { Metadata, Unmet } from "../../../recording/observation.js";
import type { CallSpec } from "../host/call.js";
import type { ScenarioInput } from "../observe/play.js";
import { type Answer, pick, unmetBy } from "../scenarios/expectations.js";
import type { CallStep, CommandStep, HeaderValues, Step } from "../scenarios/scenario.js";
import { runCommand } from "./command.js";

/** What the steps of one run share. */
export interface StepContext {
  values: Map<string, Json>;
  /** Those that the config gives for the service. */
  headers: HeaderValues;
  side?: Launch;
  /** Gives the `env` of a command, from the one that the user wrote. */
  env?(own: Launch["env"]): Launch["env"];
  call(transport: Transport, spec: CallSpec): Promise<Answer>;
}

export class StepPlayer {
  readonly unmet: Unmet[] = [];
  readonly state: JsonObject = {};
  /** The later steps could not be played, for a cause that is among the unmet. */
  cutShort = false;
  private recordedCalls = 0;

  /** `list` is the key that the steps stand under. */
  constructor(
    private readonly context: StepContext,
    private readonly input: Omit<ScenarioInput, "context">,
    private readonly list: "steps" | "reset",
  ) {}

  async play(steps: Step[]): Promise<void> {
    for (const [index, step] of steps.entries()) {
      if (this.cutShort) return;
      this.input.signal.throwIfAborted();
      const at = [this.list, index];
      try {
        await (step.kind === "call" ? this.call(step, at) : this.command(step, at));
      } catch (error) {
        const note = (error as Error).message;
        if (this.unmet.length === 0) throw new Error(`${step.name ?? pathText(at)}: ${note}`);
        // What went wrong earlier is the likelier cause, and an errored run would hide it.
        this.unmet.push({ path: pathText(at), value: "failed", expected: "played", note });
        this.cutShort = true;
      }
    }
  }

  private async call(step: CallStep, place: Path): Promise<void> {
    const { input } = this;
    const recorded = this.list === "steps" && !step.poll && step.state === undefined;
    const at = recorded ? ["calls", this.recordedCalls++] : place;
    const transport = !recorded ? input.unrecorded : step.name ? input.step(step.name) : input.transport;
    const expected = step.expected(this.context.values);
    const check = (answer: Answer): Unmet[] => unmetBy(answer, expected, at);
    const answer = await (step.poll ? this.poll(step, step.poll, check) : this.send(step, transport));
    const unmet = check(answer);
    const polled = step.poll ? `polled for ${step.poll.limitMs} ms` : undefined;
    for (const each of unmet) {
      const note = [recorded ? undefined : (step.name ?? step.method.name), polled, each.note].filter(Boolean);
      this.unmet.push({ ...each, note: note.join(", ") || undefined });
    }
    this.cutShort = step.poll !== undefined && unmet.length > 0;
    const last = Math.max(answer.messages.length - 1, 0);
    if (step.state !== undefined) this.state[step.state] = stateOf(step, answer);
    this.capture(step, answer.messages[last], [...at, "messages", last], answer.metadata);
  }

  /** The last answer. A call that is still open at the limit is waited for, unless there is an earlier answer. */
  private async poll(
    step: CallStep,
    { limitMs, everyMs }: NonNullable<CallStep["poll"]>,
    check: (answer: Answer) => Unmet[],
  ): Promise<Answer> {
    const { unrecorded, signal } = this.input;
    const end = performance.now() + limitMs;
    let answer = await this.send(step, unrecorded);
    while (check(answer).length > 0 && performance.now() < end) {
      await setTimeout(Math.min(everyMs, limitMs), undefined, { signal });
      answer = (await within(Math.max(end - performance.now(), everyMs), this.send(step, unrecorded))) ?? answer;
    }
    return answer;
  }

  private async send(step: CallStep, transport: Transport): Promise<Answer> {
    const { values } = this.context;
    const { method, timeoutMs, cancelAfter } = step;
    const pairs = Object.entries({ ...this.context.headers, ...step.headers?.(values) }).filter(
      (pair): pair is [string, string] => pair[1] !== null,
    );
    return this.context.call(transport, {
      service: method.parent.typeName,
      method: method.name,
      requests: step.requests(values).map((message) => toBinary(method.input, message)),
      headers: new Headers(pairs),
      timeoutMs,
      cancelAfter,
      signal: this.input.signal,
    });
  }

  private async command(step: CommandStep, at: Path): Promise<void> {
    const { values, side } = this.context;
    const words = step.words(values);
    const own: Launch = { label: "the command", command: [], cwd: step.folder };
    const base = step.folder === undefined && side ? side : own;
    const written = { ...base.env, ...step.env(values) };
    const env = this.context.env?.(written) ?? written;
    const wantsJson = step.state !== undefined || Boolean(step.captures?.length);
    const output = await runCommand(
      { ...base, command: [...base.command, ...words], env },
      wantsJson,
      this.input.signal,
    );
    if (step.state !== undefined) this.state[step.state] = output;
    this.capture(step, output, [...at, "output"], []);
  }

  private capture(step: Step, from: Json | undefined, at: Path, metadata: Metadata): void {
    for (const capture of step.captures ?? []) {
      const [value, path] =
        "path" in capture
          ? [pick(from, capture.path), [...at, ...capture.path]]
          : [
              metadata.find(([name]) => name === capture.header)?.[1][0],
              [...at.slice(0, 2), "headers", capture.header],
            ];
      if (value !== undefined) {
        this.context.values.set(capture.variable, value);
        continue;
      }
      this.cutShort = true;
      this.unmet.push({ path: pathText(path), value: null, expected: `a value for ${capture.variable}` });
    }
  }
}

function stateOf({ method }: CallStep, { code, messages }: Answer): Json {
  if (code !== "ok") return { code, messages };
  return givesOneReply(method) ? (messages[0] ?? null) : messages;
}
