import { readdirSync, writeFileSync } from "node:fs";
import { sep } from "node:path";
import { PACKED_SUITES_PATH, packSuites } from "../runner/plan/suites/built-in-suites.js";
import { readSuites } from "../runner/plan/suites/suite-file.js";

/** Parses every suite under testcases/ into the file that `builtInSuites` reads. */
export function packBuiltInSuites(): void {
  const paths = readdirSync("testcases", { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".yaml"))
    .map((name) => `testcases/${name.replaceAll(sep, "/")}`)
    .sort();
  writeFileSync(PACKED_SUITES_PATH, packSuites(readSuites(paths, { needsRules: true })));
}
