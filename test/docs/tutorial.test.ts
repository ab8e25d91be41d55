// Follows docs/tutorial.md in a new project. Every command, edit and output is taken from the page's code blocks.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { marked } from "marked";
import { expect, test } from "vitest";
import { packageRoot } from "../../runner/input/package-root.js";
import { scratch } from "../support/cli.js";
import { pack } from "../support/packed.js";

interface Block {
  language: string;
  code: string;
  /** The prose between the previous block and this one. */
  lead: string;
}

const page = readFileSync(join(packageRoot, "docs/tutorial.md"), "utf8");

const env = {
  GITHUB_ACTIONS: undefined,
  GITHUB_STEP_SUMMARY: undefined,
  npm_config_prefer_offline: "true",
  npm_config_audit: "false",
  npm_config_update_notifier: "false",
};

function blocksOf(markdown: string) {
  const blocks: Block[] = [];
  let lead = "";
  for (const token of marked.lexer(markdown)) {
    if (token.type === "code") blocks.push({ language: token.lang, code: token.text, lead });
    lead = token.type === "code" ? "" : lead + token.raw;
  }
  return blocks;
}

const withoutTimes = (text: string) => text.replace(/^(PASSED|FAILED) in .*$/m, "$1");

/** The lines of a diff that are unmarked or have this mark. */
const sideOf = (diff: string, mark: "-" | "+") =>
  diff
    .split("\n")
    .filter((line) => line.startsWith(mark) || line.startsWith(" "))
    .map((line) => `${line.slice(1)}\n`)
    .join("");

/** Does what the page says, one block at a time. */
class Reader {
  readonly exitCodes: number[] = [];
  private cwd = scratch();
  private tarball = "";
  /** The last command, until the page has shown its output. */
  private unread: { exitCode?: number; stdout: string; stderr: string } | undefined;

  async follow(block: Block) {
    switch (block.language) {
      case "sh":
        for (const line of block.code.split("\n")) await this.type(line);
        return;
      case "text":
        return this.compareOutput(block);
      case "diff":
        return this.edit(block);
      case "ts":
      case "yaml":
        return expect(readFileSync(this.fileOf(block), "utf8")).toContain(block.code);
      default:
        throw new Error(`nothing checks this block:\n${block.code}`);
    }
  }

  private async type(line: string) {
    if (this.unread) expect(this.unread.exitCode, this.unread.stderr).toBe(0);
    this.unread = undefined;
    if (line === "npm ci && npm pack") {
      // The checkout has had its `npm ci`.
      this.tarball = await pack();
    } else if (line.startsWith("cd ")) {
      this.cwd = join(this.cwd, line.slice("cd ".length));
    } else {
      const command = line.replace("PATH-OF-THE-TARBALL", () => `"${this.tarball}"`);
      this.unread = await execa(command, { cwd: this.cwd, env, shell: true, reject: false });
    }
  }

  /** Only progress goes to stderr, and the page leaves that out. */
  private compareOutput({ code, lead }: Block) {
    const { exitCode, stdout, stderr } = this.unread;
    expect(withoutTimes(stdout), stderr).toBe(withoutTimes(code));
    expect(exitCode).toBe(Number(/exits with (\d)/.exec(lead)?.[1] ?? 0));
    this.exitCodes.push(exitCode);
    this.unread = undefined;
  }

  private edit(block: Block) {
    const path = this.fileOf(block);
    const around = readFileSync(path, "utf8").split(sideOf(block.code, "-"));
    expect(around, `this has to fit ${path} once:\n${block.code}`).toHaveLength(2);
    writeFileSync(path, around.join(sideOf(block.code, "+")));
  }

  /** The file that the prose last named before the block. */
  private fileOf({ lead }: Block) {
    return join(this.cwd, [...lead.matchAll(/`(parity\/[\w./]+)`/g)].at(-1)[1]);
  }
}

test("the tutorial goes from an empty project to green, red and green, and prints what the page shows", async () => {
  const reader = new Reader();
  for (const block of blocksOf(page)) await reader.follow(block);
  // `init`, and the three runs.
  expect(reader.exitCodes).toEqual([0, 0, 1, 0]);
}, 300_000);

test("the reading of the failure quotes the failure, in its order", () => {
  const failure = blocksOf(page).find(({ code }) => code.includes("FAILED")).code;
  const places = [...page.matchAll(/^\d+\. `(.+?)`/gm)].map(([, quoted]) => failure.indexOf(quoted));
  expect(places.length).toBeGreaterThan(0);
  expect(places).not.toContain(-1);
  expect(places).toEqual(places.toSorted((a, b) => a - b));
});
