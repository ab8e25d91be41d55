// What the command has to know of the user's modules as they load.
import { registerHooks } from "node:module";
import { fileURLToPath } from "node:url";
import { noteInput, noteInputsLike, replacesAnyFile } from "../../../input/used-files.js";

const READ_BY_LOADERS = /[\\/](?:package|[jt]sconfig(?:\.[\w.-]+)?)\.json$/;

let noting = false;
const waiting = new Set<(reason: Error) => void>();

process.on("beforeExit", () => {
  for (const reject of waiting)
    reject(new Error("it never finishes loading: it awaits a promise that nothing can settle"));
});

/** From now on, every file that is imported or required counts as an input. */
export function noteImports(): void {
  if (noting || !replacesAnyFile()) return;
  noting = true;
  noteInputsLike(READ_BY_LOADERS);
  // Both, since tsx loads CommonJS by itself, and resolves some modules by itself.
  registerHooks({
    resolve(specifier, context, next) {
      const resolved = next(specifier, context);
      noteModule(resolved.url);
      return resolved;
    },
    load(url, context, next) {
      noteModule(url);
      return next(url, context);
    },
  });
}

function noteModule(url: string): void {
  if (url.startsWith("file:")) noteInput(fileURLToPath(url));
}

/** Rejects if the event loop runs dry first. */
export function unlessStuck<Module>(loading: Promise<Module>): Promise<Module> {
  const { promise, reject } = Promise.withResolvers<never>();
  waiting.add(reject);
  return Promise.race([loading, promise]).finally(() => waiting.delete(reject));
}
