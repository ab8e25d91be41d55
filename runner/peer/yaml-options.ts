import type { YamlOptions } from "../input/yaml/yaml-file.js";
import { inert } from "../report/common/text.js";

const given = new Set<string>();

/** connectconformance reads only the first document of a file, so `--compat` has to take files with more. */
export function peerYamlOptions({ compat }: { compat?: boolean }): YamlOptions {
  return compat ? { onSecondDocument: warnOnce } : {};
}

function warnOnce(warning: string): void {
  if (!given.has(warning)) process.stderr.write(`warning: ${inert(warning)}\n`);
  given.add(warning);
}
