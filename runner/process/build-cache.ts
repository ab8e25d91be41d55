// Builds a program on first use, outside the installed package, and keeps it under a digest of what went in.
import { createHash } from "node:crypto";
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempDisposableSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  statSync,
} from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { orInputError } from "../input/input-error.js";
import { noteInput } from "../input/used-files.js";
import { Child } from "./child.js";
import { type Build, expand, expandValues, type Variables } from "./recipe.js";
import { within } from "./wait.js";

export class BuildError extends Error {}

const STEP_LIMIT_MINUTES = 20;
/** What a folder holds that is not its source. Editing a waiver must not cost a build. */
const NOT_INPUT = /^(?:\.git|node_modules|__pycache__|(?i:(?:manifest|waivers)\.ya?ml))$/;

/** Returns the folder in which the steps ran. */
export async function ensureBuilt(
  build: Build,
  folder: string,
  variables: Variables,
  label: string,
  notice: (message: string) => void,
): Promise<string> {
  const inputs = build.inputs.map((input) => resolve(folder, input));
  const missing = inputs.find((input) => !existsSync(input));
  if (missing) throw new BuildError(`${label} cannot be built: its input ${missing} does not exist`);
  const directory = resolve(folder, build.directory);
  const root = [directory, ...inputs.map((input) => dirname(input))].reduce(commonAncestor);
  const files = [...new Set(inputs.flatMap(filesUnder))].map((file) => relative(root, file)).sort();
  const workplace = relative(root, directory);
  const home = join(cacheFolder(), digestOf(root, files, [workplace, build.steps, toolsIn(build, variables)]));
  if (existsSync(home)) return join(home, workplace);

  notice(`Building ${label}. This happens once.`);
  // Built aside and then moved, so that neither a failure nor another runner ever sees half a build.
  using draft = draftOf(home);
  for (const file of files) cpSync(join(root, file), join(draft.path, file));
  mkdirSync(join(draft.path, workplace), { recursive: true });
  await runSteps(build, { ...variables, build: join(draft.path, workplace) }, label);
  if (!existsSync(home)) renameSync(draft.path, home);
  return join(home, workplace);
}

function draftOf(home: string): ReturnType<typeof mkdtempDisposableSync> {
  const explain = (cause: string): string =>
    `${dirname(home)}: cannot keep a build here: ${cause}. RPC_PARITY_CACHE can name another place.`;
  orInputError(() => mkdirSync(dirname(home), { recursive: true }), explain);
  return orInputError(() => mkdtempDisposableSync(`${home}-`), explain);
}

function cacheFolder(): string {
  const { RPC_PARITY_CACHE, XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  return resolve(RPC_PARITY_CACHE || join(XDG_CACHE_HOME || LOCALAPPDATA || join(homedir(), ".cache"), "rpc-parity"));
}

async function runSteps({ steps }: Build, variables: Variables, label: string): Promise<void> {
  for (const { run, env } of steps) {
    const command = run.map((word) => expand(word, variables));
    await using child = new Child({
      label: `the build of ${label}`,
      command,
      cwd: variables.build,
      env: expandValues(env, variables),
    });
    child.stdin.end();
    child.keepStdoutInTail();
    const exit = await within(STEP_LIMIT_MINUTES * 60_000, child.exited);
    if (exit?.clean) continue;
    throw new BuildError(
      child.report(`failed: ${command.join(" ")} ${exit?.description ?? `took over ${STEP_LIMIT_MINUTES} minutes`}`),
    );
  }
}

function filesUnder(path: string): string[] {
  if (NOT_INPUT.test(basename(path))) return [];
  return statSync(path).isDirectory() ? readdirSync(path).flatMap((name) => filesUnder(join(path, name))) : [path];
}

function commonAncestor(a: string, b: string): string {
  return relative(a, b).split(sep)[0] === ".." ? commonAncestor(dirname(a), b) : a;
}

/** Another compiler or interpreter, or an upgrade of this one, calls for another build. */
function toolsIn({ steps }: Build, variables: Variables): unknown[] {
  const used = Object.entries(variables).filter(
    ([name]) => name.startsWith("tool:") && JSON.stringify(steps).includes(name),
  );
  return used.map(([, path]) => [realpathSync(path), statSync(path).size]);
}

function digestOf(root: string, files: string[], recipe: unknown): string {
  const hash = createHash("sha256").update(JSON.stringify([process.platform, process.arch, recipe]));
  for (const file of files) {
    noteInput(join(root, file));
    const content = readFileSync(join(root, file));
    hash.update(`${file}\0${content.length}\0`).update(content);
  }
  return hash.digest("hex").slice(0, 20);
}
