import type { BuildOptions } from "esbuild";

/** What every bundle that runs on Node is built with. */
export const NODE_BUNDLE: BuildOptions = {
  bundle: true,
  platform: "node",
  target: "node26",
  format: "esm",
  logLevel: "warning",
  // Bundled CommonJS packages call `require`, which a module does not have.
  banner: {
    js: 'import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url);',
  },
};
