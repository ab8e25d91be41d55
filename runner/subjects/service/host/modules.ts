// Loads a user's modules and schema.
import { pathToFileURL } from "node:url";
import { createFileRegistry, createRegistry, type DescFile, fromBinary, type Registry } from "@bufbuild/protobuf";
import { FileDescriptorSetSchema } from "@bufbuild/protobuf/wkt";
import { describeSchemas } from "../../../recording/descriptors.js";
import { typesReachableFrom } from "../observe/snapshot.js";

type Exports = Record<string, unknown>;

/** Named in a variable, since tsx has no types for this entry. Importing it installs its loaders. */
const TYPESCRIPT_LOADER = "tsx";

export async function importModule(path: string): Promise<Exports> {
  if (/\.[cm]?tsx?$/i.test(path)) await import(TYPESCRIPT_LOADER);
  const module: Exports = await import(pathToFileURL(path).href);
  // What a CommonJS module exports arrives as its default export.
  return typeof module.default === "object" ? { ...module, ...module.default } : module;
}

export function filesOfModule(module: Exports): DescFile[] {
  const descriptors = Object.values(module) as ({ kind?: unknown; file?: DescFile } | undefined)[];
  const files = descriptors.flatMap((each) =>
    each?.kind === "file" ? [each as DescFile] : each?.file?.kind === "file" ? [each.file] : [],
  );
  if (files.length === 0) throw new Error("it exports nothing that protoc-gen-es 2 generated");
  return [...new Set(files)];
}

export function filesOfDescriptorSet(bytes: Uint8Array): DescFile[] {
  return [...createFileRegistry(fromBinary(FileDescriptorSetSchema, bytes)).files];
}

/** The types for calls made here, and the same as a FileDescriptorSet in base64 for the command. */
export function schemaOf(files: DescFile[]): { registry: Registry; descriptors: string } {
  const registry = createRegistry(...files.map(typesReachableFrom));
  return { registry, descriptors: describeSchemas([...new Set([...registry].map(({ file }) => file))]) };
}
