// Keeps credentials out of recordings and reports. What is observed stays as it is until it is shown or stored, so a
// secret that is learnt late is also removed from all that came before.
import { isObject, type Json, type JsonObject } from "../json.js";
import type { Metadata } from "../observation.js";
import type { Outcome } from "../records.js";
import { credentialsInField, credentialsInHeader, credentialsInUrl } from "./credentials.js";
import { SECRET_LABEL, SecretLabels } from "./secret-labels.js";
import { Spellings } from "./spellings.js";
import { rangesOf, replaceRanges } from "./text-search.js";
import { type Rewriter, UserData } from "./user-data.js";

const METADATA_BLOCKS = ["headers", "trailers", "metadata"];
/** The shell's own, which are folders. */
const NOT_PASSWORDS = ["PWD", "OLDPWD"];
const SHORTEST_INHERITED = 8;

export class Secrets {
  private readonly known = new Set<string>();
  private readonly spellings = new Spellings();
  private readonly labels = new SecretLabels();
  private readonly fieldNames = new Set<string>();

  /** Puts labels in place of the secrets that are known when it is used. */
  readonly hiding: Rewriter = {
    text: (text) => this.hide(text, false),
    quoting: (text) => this.hide(text, true),
    key: (key) => (this.fieldNames.has(key) ? key : this.hide(key, false)),
    number: (value) => (this.known.has(String(value)) ? this.labels.of(value) : value),
  };

  /** Changes nothing, and learns the credentials that it passes. */
  readonly learning: Rewriter = {
    named: (value, keys) => void this.learnNamed(value, keys),
    text: (text) => this.learnAll(credentialsInUrl(text), text),
    quoting: (text) => {
      const [, name = "", value = ""] = /^[<>] ([\w-]+): (.*?)(?:\.\.\.)?$/.exec(text) ?? [];
      return this.learnAll(credentialsInHeader(name, value), text);
    },
  };

  /** It grows with each secret that is learnt. */
  get count(): number {
    return this.known.size;
  }

  add(value: string): void {
    const secret = value.trim();
    if (this.keep(secret)) this.labels.of(secret);
  }

  learnFrom(outcome: Outcome, scripted: boolean): void {
    new UserData(this.learning, scripted).outcome(outcome);
  }

  learnHeaders(headers: Metadata): void {
    new UserData(this.learning).metadata(headers, ["headers"]);
  }

  learnMessage(message: Json): void {
    new UserData(this.learning).json(message, []);
  }

  /**
   * Programs inherit the environment, and may print it when they fail. These get their numbers only if they show, so
   * that the labels of the others are the same on every machine.
   */
  learnEnvironment(environment: Record<string, string | undefined>): void {
    for (const [name, value = ""] of Object.entries(environment)) {
      if (NOT_PASSWORDS.includes(name)) continue;
      const secrets = [...credentialsInField(name, value), ...credentialsInUrl(value)].map((each) => each.trim());
      for (const secret of secrets) if (secret.length >= SHORTEST_INHERITED) this.keep(secret);
    }
  }

  /** The schema is no secret, and a test's password `password` must not rename the field that holds it. */
  spareFieldName(name: string): void {
    this.fieldNames.add(name);
  }

  hideIn(outcome: Outcome, scripted: boolean): Outcome {
    return this.count === 0 ? outcome : new UserData(this.hiding, scripted).outcome(outcome);
  }

  /** For values that the judge has quoted, and may have cut short. */
  hideInValues(values: JsonObject): JsonObject {
    return new UserData({ ...this.hiding, text: this.hiding.quoting, key: undefined }).json(values, []) as JsonObject;
  }

  /** For a message of ours, or a program's log. */
  hideInText(text: string): string {
    return this.hide(text, true);
  }

  private keep(secret: string): boolean {
    if (secret === "" || this.known.has(secret)) return false;
    this.known.add(secret);
    this.spellings.add(secret);
    // A log may indent or cut a key line by line. A line such as `}` gives nothing away.
    const lines = secret.split(/\r?\n|\\n/).map((line) => line.trim());
    if (lines.length > 1) for (const line of lines) if (/(?:[\w+/].*){4}/.test(line)) this.keep(line);
    // As a field gives it back that took it for a number.
    if (/^[+-]?\d+(?:\.\d+)?$/.test(secret)) this.keep(String(Number(secret)));
    return true;
  }

  private hide(text: string, mayBeCut: boolean): string {
    if (this.count === 0) return text;
    // Text that only looks like a label gets one of its own, or it would equal the secret that has that label.
    const lookalikes = text.includes("<secret ") ? rangesOf(SECRET_LABEL, text) : [];
    return replaceRanges(text, this.spellings.rangesIn(text, mayBeCut).concat(lookalikes), (found) =>
      this.labels.of(found),
    );
  }

  private learnNamed(value: Json, keys: readonly string[]): void {
    if (typeof value === "string" || typeof value === "number") {
      const credentialsIn = METADATA_BLOCKS.includes(keys.at(-2) ?? "") ? credentialsInHeader : credentialsInField;
      this.learnAll(credentialsIn(keys.at(-1) ?? "", String(value)), "");
    } else if (isObject(value)) {
      // A header that a reply repeats.
      const name = value.name ?? value.key;
      const values = [value.value ?? value.values].flat().filter((each) => typeof each === "string");
      if (typeof name === "string") this.learnHeaders([[name, values]]);
    }
  }

  private learnAll(secrets: string[], unchanged: string): string {
    for (const secret of secrets) this.add(secret);
    return unchanged;
  }
}
