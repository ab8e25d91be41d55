import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";
import { YamlFile } from "../../runner/input/yaml/yaml-file.js";

export const folder = mkdtempSync(join(tmpdir(), "rpc-parity-input-"));
afterAll(() => rmSync(folder, { recursive: true }));

export function saved(name, content) {
  const path = join(folder, name);
  writeFileSync(path, content);
  return path;
}

export const yaml = (text) => new YamlFile("f.yaml", text);
