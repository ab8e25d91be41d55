import { InputError } from "../input-error.js";
import { readTextFile } from "../text-file.js";
import { YAML_LIMITS } from "./yaml-limits.js";
import { childOf, entryOf, type YamlNode } from "./yaml-node.js";
import { parseTree } from "./yaml-parser.js";

export interface YamlOptions {
  /** With this, a second document is left unread and this is told, where otherwise it is an error. */
  readonly onSecondDocument?: (warning: string) => void;
}

/** A YAML file of one document, able to say where each of its values stands. */
export class YamlFile {
  readonly path: string;
  /** A null scalar if the file is empty. */
  readonly root: YamlNode;
  readonly #text: string;

  /** Parses `text`, unless `root` gives a tree whose offsets point into it. */
  constructor(path: string, text: string, { root, onSecondDocument }: YamlOptions & { root?: YamlNode } = {}) {
    this.path = path;
    this.#text = text;
    const fail = (offset: number, message: string): InputError => this.errorOn({ offset }, message);
    const onMore = (offset: number): void => {
      if (!onSecondDocument)
        throw fail(
          offset,
          'a second YAML document begins here. Remove the "---" or "..." above, or give it a file of its own.',
        );
      onSecondDocument(fail(offset, "this second YAML document is not read.").message);
    };
    this.root = root ?? parseTree(text, fail, onMore);
  }

  /** The same file with a rewritten tree. */
  withRoot(root: YamlNode): YamlFile {
    return new YamlFile(this.path, this.#text, { root });
  }

  nodeAt(keys: readonly PropertyKey[]): YamlNode | undefined {
    return keys.reduce<YamlNode | undefined>(childOf, this.root);
  }

  /** An error at the last of `keys` that exists. */
  errorAt(keys: readonly PropertyKey[], message: string): InputError {
    let [node, place] = [this.root, this.root];
    for (const key of keys) {
      const child = childOf(node, key);
      if (child === undefined) break;
      [node, place] = [child, entryOf(node, String(key))?.key ?? child];
    }
    return this.errorOn(place, message);
  }

  lineOf(keys: readonly PropertyKey[]): number {
    return this.#linesBefore(this.nodeAt(keys)?.offset ?? 0).length;
  }

  /** `file:line` for each place. The text is read once if they come in order. */
  sourcesOf(places: readonly { offset: number }[]): string[] {
    let [read, line] = [0, 1];
    return places.map(({ offset }) => {
      const between = this.#text.slice(Math.min(read, offset), Math.max(read, offset));
      line += Math.sign(offset - read) * (between.split("\n").length - 1);
      read = offset;
      return `${this.path}:${line}`;
    });
  }

  errorOn({ offset }: { offset: number }, message: string): InputError {
    const lines = this.#linesBefore(offset);
    return new InputError(`${this.path}:${lines.length}:${(lines.at(-1) ?? "").length + 1}: ${message}`);
  }

  #linesBefore(offset: number): string[] {
    return this.#text.slice(0, offset).split("\n");
  }
}

export function readYamlFile(path: string, options: YamlOptions = {}): YamlFile {
  return new YamlFile(path, readTextFile(path, YAML_LIMITS.fileMiB), options);
}
