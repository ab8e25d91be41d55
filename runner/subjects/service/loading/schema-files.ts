// A user's schema, from .proto files, a descriptor set or a generated module.
import { readFileSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { join, relative } from "node:path";
import type { DescFile } from "@bufbuild/protobuf";
import { execa } from "execa";
import { noteInputsLike } from "../../../input/used-files.js";
import { findTool } from "../../../process/toolchain.js";
import type { Host } from "./load-host.js";

const MODULE = /\.[cm]?[jt]s$/i;
/** Imports and settings may lie outside the schema's folder. */
const READ_BY_BUF = /\.proto$|[\\/]buf\.(?:yaml|work\.yaml|lock)$/i;
const INSTALL_BUF = "npm install --save-dev @bufbuild/buf";
const BUF_LIMIT_MS = 120_000;

/** `load` imports a module of the user's. An error's message says what is wrong with the path. */
export async function schemaFilesAt(
  path: string,
  host: Host,
  load: (path: string) => Promise<Record<string, unknown>>,
): Promise<DescFile[]> {
  if (statSync(path).isDirectory() || /\.proto$/i.test(path)) return host.filesOfDescriptorSet(await compile(path));
  if (MODULE.test(path)) return host.filesOfModule(await load(path));
  try {
    return host.filesOfDescriptorSet(readFileSync(path));
  } catch (error) {
    throw new Error(
      `it is no complete, binary FileDescriptorSet (${(error as Error).message}). ` +
        "Make one with `buf build -o FILE`, or with `protoc --include_imports -o FILE`.",
    );
  }
}

async function compile(path: string): Promise<Uint8Array> {
  noteInputsLike(READ_BY_BUF);
  const [file = "", ...words] = bufCommand(path);
  // Relative, so that buf's errors name files as the user does. The dot keeps it from passing for a flag or a module.
  const input = `./${relative(".", path)}`;
  const result = await execa(file, [...words, "build", input, "--as-file-descriptor-set", "-o", "-"], {
    encoding: "buffer",
    stripFinalNewline: false,
    stdin: "ignore",
    timeout: BUF_LIMIT_MS,
    reject: false,
  });
  if (!result.failed) return result.stdout;
  throw new Error(`it does not compile:\n${Buffer.from(result.stderr).toString().trim() || result.shortMessage}`);
}

/** The project's own buf, or the one beside rpc-parity, or the one on the PATH. */
function bufCommand(near: string): string[] {
  for (const base of [join(near, "any.js"), import.meta.url]) {
    try {
      return [process.execPath, createRequire(base).resolve("@bufbuild/buf/bin/buf")];
    } catch {}
  }
  const installed = findTool({ name: "buf", install: INSTALL_BUF });
  if (!installed) throw new Error(`reading .proto files needs buf. Install it with:\n  ${INSTALL_BUF}`);
  return [installed];
}
