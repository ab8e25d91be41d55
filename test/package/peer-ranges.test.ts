// The docs' examples on older releases of the packages that the library shares with its user.
import { cpSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { minVersion } from "semver";
import { beforeAll, expect, test } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import { packageRoot } from "../../runner/input/package-root.js";
import { pack, projectWith } from "../support/packed.js";

const OLDEST = Object.entries(manifest.peerDependencies).map(([name, range]) => `${name}@${minVersion(range)}`);
// connect-fastify admits one release of connect alone.
const WITH_FASTIFY = [
  "@connectrpc/connect-fastify@2.2.0",
  "@connectrpc/connect@2.2.0",
  "@connectrpc/connect-node@2.2.0",
];

let tarball: string;
beforeAll(async () => {
  tarball = await pack();
});

async function examplesWith(packages) {
  const cwd = await projectWith([tarball, ...packages]);
  cpSync(join(cwd, "node_modules/rpc-parity/docs/examples/notes"), cwd, { recursive: true });
  await execa("buf", ["generate"], { cwd, preferLocal: true, localDir: packageRoot });
  const env = { NO_COLOR: "1", GITHUB_ACTIONS: undefined, GITHUB_STEP_SUMMARY: undefined };
  const run = async (command, ...words) => (await execa(command, words, { cwd, env, preferLocal: true })).stdout;
  const nodeTest = (...files) => run(process.execPath, "--import", "tsx", "--test", "--test-reporter=tap", ...files);
  return { run, nodeTest };
}

test("the oldest release in each peer range works", { timeout: 600_000 }, async () => {
  const { run, nodeTest } = await examplesWith(OLDEST);

  expect(await nodeTest("*.test.ts")).toContain("# pass 4");
  expect(await run("vitest", "run", "notes.spec.ts")).toMatch(/Tests +1 passed/);
  expect(await run("rpc-parity", "run")).toContain("Runs: 12 passed, 0 failed, 0 errored");
});

test("the package installs and works beside connect-fastify", { timeout: 600_000 }, async () => {
  const { nodeTest } = await examplesWith(WITH_FASTIFY);

  expect(await nodeTest("notes.test.ts", "masks.test.ts", "own-transport.test.ts")).toContain("# pass 3");
});
