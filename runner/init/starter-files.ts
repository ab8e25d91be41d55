// The files that a new project starts with.
import { readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { packageRoot } from "../input/package-root.js";

export type StarterKind = "service" | "client" | "server";

export interface StarterFile {
  /** From the project's folder, with forward slashes. */
  path: string;
  text: string;
}

const SCHEMAS = "node_modules/rpc-parity/dist/schemas";

export function starterFiles(kind: StarterKind): StarterFile[] {
  const program = `${kind}-under-test/my-${kind}`;
  const own =
    kind === "service"
      ? [
          copy("service/routes.mts", "parity/routes.mts"),
          copy("service/scenarios.yaml", "parity/suites/first.yaml", "scenarios"),
        ]
      : [
          copy(`${kind}/manifest.yaml`, `${program}/manifest.yaml`, "manifest"),
          copy(`${kind}/main.mts`, `${program}/main.mts`),
          copy("suite.yaml", "suites/first.yaml", "suite"),
        ];
  return [
    copy(`${kind}/config.yaml`, "rpc-parity.yaml", "config"),
    ...own,
    copy("workflow.yaml", ".github/workflows/rpc-parity.yaml"),
  ];
}

/** With `schema`, the file begins with the comment by which editors find that JSON Schema. */
function copy(template: string, path: string, schema?: string): StarterFile {
  const location = posix.relative(posix.dirname(`/${path}`), `/${SCHEMAS}/${schema}.json`);
  const comment = schema ? `# yaml-language-server: $schema=${location}\n` : "";
  return { path, text: comment + readFileSync(join(packageRoot, "templates", template), "utf8") };
}
