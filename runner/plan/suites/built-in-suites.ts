// The build parses testcases/ into one binary file, so that a run neither parses YAML nor loads a parser.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fromBinary, toBinary } from "@bufbuild/protobuf";
import { BinaryReader, BinaryWriter } from "@bufbuild/protobuf/wire";
import { TestSuiteSchema } from "../../gen/connectrpc/conformance/v1/suite_pb.js";
import { packageRoot } from "../../input/package-root.js";
import type { Suite } from "./suite-file.js";

export const PACKED_SUITES_PATH: string = join(packageRoot, "dist", "suites.bin");

export function packSuites(suites: readonly Suite[]): Uint8Array {
  const writer = new BinaryWriter();
  for (const { file, definition } of suites) writer.string(file).bytes(toBinary(TestSuiteSchema, definition));
  return writer.finish();
}

/** Every suite under testcases/. Each `file` is relative to the package, with forward slashes. */
export function builtInSuites(): Suite[] {
  const bytes = readFileSync(PACKED_SUITES_PATH);
  // A plain view, or every bytes field would be a Buffer.
  const reader = new BinaryReader(new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.length));
  const suites: Suite[] = [];
  while (reader.pos < reader.len) {
    const file = reader.string();
    const definition = fromBinary(TestSuiteSchema, reader.bytes());
    suites.push({ file, definition, further: !file.startsWith("testcases/compat/") });
  }
  return suites;
}
