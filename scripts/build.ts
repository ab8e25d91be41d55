// Bundles the command, the built-in programs and the library into dist/.
import { existsSync, readdirSync, rmSync } from "node:fs";
import * as esbuild from "esbuild";
import manifest from "../package.json" with { type: "json" };
import { writeJsonSchemas } from "./json-schemas.js";
import { NODE_BUNDLE } from "./node-bundle.js";
import { packBuiltInSuites } from "./pack-suites.js";
import { writeThirdPartyNotices } from "./third-party-notices.js";

/** What is imported on use goes in a file of its own, and is not even parsed until then. */
const SPLIT: esbuild.BuildOptions = { ...NODE_BUNDLE, splitting: true };

const PROGRAMS: Record<string, string> = {
  ...programEntries("main.ts"),
  reaper: "runner/process/reaper.ts",
  "run-typescript": "runner/init/run-typescript.ts",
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

/** Gives the files that went into the bundle. */
async function build(options: esbuild.BuildOptions): Promise<string[]> {
  const { metafile } = await esbuild.build({ ...options, metafile: true });
  return Object.values(metafile.outputs).flatMap(({ inputs }) => Object.keys(inputs));
}

// Chunks are named by content, so old ones would pile up. The types are built apart, and only for the package.
for (const name of existsSync("dist") ? readdirSync("dist") : []) {
  if (name !== "types") rmSync(`dist/${name}`, { recursive: true });
}

const bundled = await Promise.all([
  // Each program by itself, since every file that it shared with another would slow its start.
  ...Object.entries(PROGRAMS).map(([name, entry]) =>
    build({ ...SPLIT, entryPoints: { [name]: entry }, outdir: "dist", chunkNames: `${name}-[hash]` }),
  ),
  // What a browser client runs in its page.
  build({ bundle: true, entryPoints: programEntries("page.ts"), outdir: "dist", entryNames: "[dir]/[name].page" }),
  // What `--html` puts into its page.
  build({
    bundle: true,
    minify: true,
    entryPoints: ["runner/report/html/page/main.ts", "runner/report/html/page/style.css"],
    outdir: "dist/report-page",
  }),
  build({
    ...SPLIT,
    entryPoints: { "rpc-parity": "runner/cli/bin.ts" },
    outdir: "dist",
    chunkNames: "cli/[name]-[hash]",
  }),
  // The library shares the user's own copies of Connect and protobuf. What is not installed with it is bundled.
  build({
    ...SPLIT,
    entryPoints: {
      kit: "client-under-test/connect-es/kit.ts",
      parity: "runner/library/parity.ts",
      testing: "runner/library/testing.ts",
      vitest: "runner/library/vitest.ts",
      telemetry: "runner/library/telemetry.ts",
      "service-host": "runner/subjects/service/host/index.ts",
      collectors: "runner/library/collectors.ts",
    },
    outdir: "dist/library",
    external: Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies }),
  }),
]);

packBuiltInSuites();
writeJsonSchemas();
writeThirdPartyNotices(bundled.flat());
