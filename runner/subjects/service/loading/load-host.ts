import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { InputError } from "../../../input/input-error.js";
import { packageRoot } from "../../../input/package-root.js";

export type Host = typeof import("../host/index.js");

/** The path is computed, which keeps the bundler from copying the host and its packages into the command. */
export async function loadHost(): Promise<Host> {
  try {
    return await import(pathToFileURL(join(packageRoot, "dist", "library", "service-host.js")).href);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ERR_MODULE_NOT_FOUND") throw error;
    throw new InputError(
      `${(error as Error).message}\nTesting a service needs Connect. Install it with:\n` +
        "  npm install @connectrpc/connect @connectrpc/connect-node @bufbuild/protobuf",
    );
  }
}
