// From the steps that a file gives to steps that can be played.
import { dirname, resolve } from "node:path";
import { create, type DescMessage, type DescMethod, type Message, type Registry } from "@bufbuild/protobuf";
import { givesOneReply, takesOneRequest } from "../../../contract/methods.js";
import { quote } from "../../../input/input-error.js";
import { didYouMean } from "../../../input/suggest.js";
import type { YamlFile } from "../../../input/yaml/yaml-file.js";
import { childOf, entryOf, type YamlNode } from "../../../input/yaml/yaml-node.js";
import { messageTemplate, readPath, someFieldsTemplate } from "./message-reader.js";
import type { CallStep, Capture, CommandStep, Expected, Step, Template } from "./scenario.js";
import type { WrittenStep } from "./suite-schema.js";
import type { Scope } from "./variables.js";

type WrittenCall = Extract<WrittenStep, { call: string } | { poll: string }>;

/** Reads the steps of one scenario in order, since each may use what the earlier ones capture. */
export class StepReader {
  private readonly file: YamlFile;
  private readonly given: ReadonlySet<string>;
  private readonly states = new Set<string>();

  constructor(
    private readonly scope: Scope,
    private readonly registry: Registry,
  ) {
    this.file = scope.file;
    this.given = new Set(scope.names);
  }

  /** `headers` are the mappings that the step inherits. */
  read(written: WrittenStep, node: YamlNode, headers: (YamlNode | undefined)[]): Step {
    const step = "call" in written || "poll" in written ? this.call(written, node, headers) : this.command(node);
    const { name, state } = written;
    if (state !== undefined && this.states.has(state)) {
      throw this.errorAt(node, "state", `an earlier step has a state named ${quote(state)}.`);
    }
    if (state !== undefined) this.states.add(state);
    const captures = this.captures(childOf(node, "capture"), step.kind === "call" ? step.method.output : undefined);
    return { ...step, name, state, captures };
  }

  private call(written: WrittenCall, node: YamlNode, headers: (YamlNode | undefined)[]): CallStep {
    const [key, name] = "call" in written ? ["call", written.call] : ["poll", written.poll];
    const method = methodNamed(name, this.registry, (message) =>
      this.file.errorOn(childOf(node, key) ?? node, message),
    );
    const { timeoutMs, cancelAfter } = written;
    if (cancelAfter && givesOneReply(method)) {
      throw this.errorAt(node, "cancelAfter", `${method.name} has no stream of replies to cancel.`);
    }
    const [expectation, at] = "call" in written ? [written.expect, "expect"] : [written.until, "until"];
    return {
      kind: "call",
      method,
      requests: this.requests(method, node),
      headers: this.scope.headers(...headers, childOf(node, "headers")),
      timeoutMs,
      cancelAfter,
      expected: this.expected(expectation.code, method.output, childOf(node, at)),
      poll: "poll" in written ? { limitMs: written.limitMs, everyMs: written.everyMs } : undefined,
    };
  }

  private requests(method: DescMethod, node: YamlNode): Template<Message[]> {
    const { name, input } = method;
    const [one, many] = [childOf(node, "request"), childOf(node, "requests")];
    const streams = !takesOneRequest(method);
    if (many && !streams) throw this.errorAt(node, "requests", `${name} takes one message. Give it as \`request\`.`);
    if (one && many) throw this.errorAt(node, "requests", "give only one of request and requests.");
    const nodes = many?.kind === "list" ? many.items : one ? [one] : [];
    if (nodes.length === 0 && !streams) return () => [create(input)];
    const messages = nodes.map((each) => messageTemplate(this.scope, input, each, this.registry));
    return (values) => messages.map((message) => message(values));
  }

  private expected(code: string, output: DescMessage, node: YamlNode | undefined): Template<Expected> {
    const [text, one, many] = ["errorMessage", "reply", "replies"].map((key) => childOf(node, key));
    if (text && code === "ok") throw this.file.errorOn(text, "give the `code` of the error too.");
    const errorMessage = text && this.scope.text(text);
    const headers = this.scope.headers(childOf(node, "headers"));
    const reply = one && someFieldsTemplate(this.scope, output, one, this.registry);
    const items = many?.kind === "list" ? many.items : undefined;
    const replies = items?.map((item) => someFieldsTemplate(this.scope, output, item, this.registry));
    return (values) => ({
      code,
      errorMessage: errorMessage?.(values),
      headers: headers(values),
      reply: reply?.(values),
      replies: replies?.map((each) => each(values)),
    });
  }

  private command(node: YamlNode): CommandStep {
    const own = childOf(node, "command");
    if (!own && !this.given.has("side")) throw this.errorAt(node, "runSide", "the scenario has no `sides` to run.");
    return {
      kind: "command",
      words: this.scope.words(own ?? childOf(node, "runSide")),
      folder: own && resolve(dirname(this.file.path)),
      env: this.scope.texts(childOf(node, "env")),
    };
  }

  private captures(node: YamlNode | undefined, reply: DescMessage | undefined): Capture[] {
    return (node?.kind === "map" ? node.entries : []).map(({ key, value }) => {
      const variable = key.text;
      if (!/^[\w-]+$/.test(variable)) throw this.file.errorOn(key, "name a variable with letters, digits, _ and -.");
      if (this.given.has(variable)) throw this.file.errorOn(key, `${quote(variable)} is a built-in variable.`);
      this.scope.names.add(variable);
      const header = childOf(value, "header");
      if (header?.kind !== "scalar") return { variable, path: readPath(this.file, value, reply) };
      if (!reply) throw this.file.errorOn(value, "a command has no headers.");
      return { variable, header: header.text.toLowerCase() };
    });
  }

  private errorAt(step: YamlNode, key: string, message: string): Error {
    return this.file.errorOn(entryOf(step, key)?.key ?? step, message);
  }
}

export function methodNamed(name: string, registry: Registry, blame: (message: string) => Error): DescMethod {
  const methods = [...registry].flatMap((type) => (type.kind === "service" ? type.methods : []));
  const fullName = ({ parent, name }: DescMethod): string => `${parent.typeName}/${name}`;
  const spellings = (method: DescMethod): string[] => [
    method.name,
    `${method.parent.name}/${method.name}`,
    fullName(method),
  ];
  const wanted = name.replace(/^\//, "").replace(/\.(?=\w+$)/, "/");
  const [method, ...rivals] = methods.filter((each) => spellings(each).includes(wanted));
  if (method && rivals.length === 0) return method;
  if (method) {
    throw blame(`${quote(name)} could be ${[method, ...rivals].map(fullName).join(" or ")}.`);
  }
  const hint = didYouMean(wanted, methods.flatMap(spellings));
  const all = ` The methods are: ${methods.map((each) => each.name).join(", ")}.`;
  throw blame(`the schema has no method ${quote(name)}.${hint || all}`);
}
