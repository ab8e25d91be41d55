// Projects in a scratch folder, around the store of test/fixtures/service.
import { cpSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execaSync } from "execa";
import { stringify } from "yaml";
import { packageRoot } from "../../../runner/input/package-root.js";
import { scratch, writeFiles } from "../../support/cli.js";

const FIXTURES = join(packageRoot, "test/fixtures/service");
let descriptors: Uint8Array | undefined;

/** A folder that has the checkout's packages, and a copy of `source`. */
export function copyOf(source: string) {
  const folder = scratch({ "package.json": '{ "type": "module" }' });
  cpSync(source, folder, { recursive: true });
  symlinkSync(join(packageRoot, "node_modules"), join(folder, "node_modules"), "junction");
  return folder;
}

/** `suite` is YAML text, or the keys of a suite. A key of `service` that is undefined is left out. */
export function store(suite, service = {}, files = {}) {
  const folder = copyOf(FIXTURES);
  descriptors ??= execaSync("buf", ["build", "store.proto", "--as-file-descriptor-set", "-o", "-"], {
    cwd: folder,
    preferLocal: true,
    encoding: "buffer",
    stripFinalNewline: false,
  }).stdout;
  writeFileSync(join(folder, "store.binpb"), descriptors);
  writeFiles(folder, {
    "rpc-parity.yaml": stringify({
      services: { store: { schema: "store.binpb", routes: "routes.mjs", suites: "suite.yaml", ...service } },
    }),
    "suite.yaml": typeof suite === "string" ? suite : stringify({ name: "S", ...suite }),
    ...files,
  });
  return folder;
}

export const oneScenario = (...steps) => ({ scenarios: [{ name: "a", steps }] });

/** The service as a command. */
export const served = (server = {}, transports = ["connect-h1", "grpc-web-h1"]) => ({
  routes: undefined,
  server: { command: ["${node}", "server.mjs", "${port}"], ...server },
  transports,
});
