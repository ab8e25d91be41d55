// Projects in a scratch folder, around the service of test/fixtures/desk.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { execaSync } from "execa";
import { stringify } from "yaml";
import { packageRoot } from "../../runner/input/package-root.js";
import { copyOf } from "../subjects/service/project.js";
import { writeFiles } from "./cli.js";

export const TRANSPORTS = ["connect-h2", "grpc-h2", "grpc-web-h2"];
let descriptors: Uint8Array | undefined;

export function desk(scenarios, service = {}, files = {}) {
  const folder = copyOf(join(packageRoot, "test/fixtures/desk"));
  descriptors ??= execaSync("buf", ["build", "desk.proto", "--as-file-descriptor-set", "-o", "-"], {
    cwd: folder,
    preferLocal: true,
    encoding: "buffer",
    stripFinalNewline: false,
  }).stdout;
  writeFileSync(join(folder, "desk.binpb"), descriptors);
  const own = { schema: "desk.binpb", routes: "routes.mjs", suites: "suite.yaml", transports: TRANSPORTS, ...service };
  writeFiles(folder, {
    "rpc-parity.yaml": stringify({ services: { desk: own } }),
    "suite.yaml": stringify({ name: "S", scenarios }, { aliasDuplicateObjects: false }),
    ...files,
  });
  return folder;
}

export const ask = (usual, onGrpc = {}, more = {}) => ({
  call: "Ask",
  request: { usual, onGrpc },
  expect: { code: "any" },
  ...more,
});
export const watch = (usual, onGrpc = {}, more = {}) => ({ ...ask(usual, onGrpc, more), call: "Watch" });
