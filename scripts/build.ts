// Bundles the command, the built-in programs and the library into dist/.
import { existsSync, readdirSync } from "node:fs";
import { build } from "esbuild";
import manifest from "../package.json" with { type: "json" };
import { writeJsonSchemas } from "./json-schemas.js";
import { NODE_BUNDLE } from "./node-bundle.js";
import { packBuiltInSuites } from "./pack-suites.js";

/** Each program folder's `file`, if it has one, named for `dist/<side>-under-test/<folder>`. */
function programEntries(file: string): Record<string, string> {
  const folders = ["client-under-test", "server-under-test"]
    .filter((side) => existsSync(side))
    .flatMap((side) => readdirSync(side).map((name) => `${side}/${name}`));
  return Object.fromEntries(
    folders.filter((folder) => existsSync(`${folder}/${file}`)).map((folder) => [folder, `${folder}/${file}`]),
  );
}

await Promise.all([
  // One file each: a program starts often, and every further file slows the start.
  build({
    ...NODE_BUNDLE,
    entryPoints: {
      ...programEntries("main.ts"),
      reaper: "runner/drive/reaper.ts",
      "run-typescript": "runner/init/run-typescript.ts",
    },
    outdir: "dist",
  }),
  // What a browser client runs in its page.
  build({ bundle: true, entryPoints: programEntries("page.ts"), outdir: "dist", entryNames: "[dir]/[name].page" }),
  // What `--html` puts into its page.
  build({
    bundle: true,
    minify: true,
    entryPoints: ["runner/report/page/main.ts", "runner/report/page/style.css"],
    outdir: "dist/report-page",
  }),
  // Split, so that a command loads only what it uses.
  build({
    ...NODE_BUNDLE,
    entryPoints: { "rpc-parity": "runner/cli/main.ts" },
    outdir: "dist",
    splitting: true,
    chunkNames: "chunk-[name]-[hash]",
  }),
  // The library shares the user's own copies of Connect and protobuf. What is not installed with it is bundled.
  build({
    ...NODE_BUNDLE,
    entryPoints: {
      kit: "runner/kit/index.ts",
      parity: "runner/kit/parity.ts",
      testing: "runner/kit/testing.ts",
      vitest: "runner/kit/vitest.ts",
      telemetry: "runner/kit/telemetry.ts",
      "service-host": "runner/service/host/index.ts",
      collectors: "runner/kit/collectors.ts",
    },
    outdir: "dist/library",
    splitting: true,
    external: Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies }),
  }),
]);

packBuiltInSuites();
writeJsonSchemas();
