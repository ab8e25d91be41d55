// Bundles the command, the built-in programs and the library into dist/.
import { existsSync, readdirSync } from "node:fs";
import { type BuildOptions, build } from "esbuild";
import manifest from "../package.json" with { type: "json" };
import { writeJsonSchemas } from "./json-schemas.js";
import { packBuiltInSuites } from "./pack-suites.js";

const shared: BuildOptions = {
  bundle: true,
  platform: "node",
  target: "node20",
  format: "esm",
  logLevel: "warning",
  // Bundled CommonJS packages call `require`, which a module does not have.
  banner: {
    js: 'import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url);',
  },
  // It finds its WebAssembly file by its own location.
  external: ["@foxglove/wasm-zstd"],
};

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
  build({ ...shared, entryPoints: { ...programEntries("main.ts"), reaper: "runner/drive/reaper.ts" }, outdir: "dist" }),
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
    ...shared,
    entryPoints: { "rpc-parity": "runner/cli/main.ts" },
    outdir: "dist",
    splitting: true,
    chunkNames: "chunk-[name]-[hash]",
  }),
  // The library shares the user's own copies of Connect and protobuf. What is not installed with it is bundled.
  build({
    ...shared,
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
