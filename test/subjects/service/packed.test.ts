// Follows docs/service-scenarios.md in a new project, with the package as npm installs it.
import { cpSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { packageRoot } from "../../../runner/input/package-root.js";
import { freePort } from "../../../runner/subjects/service/servers/free-port.js";
import { whyUnreachable } from "../../../runner/subjects/service/servers/reachability.js";
import { writeFiles } from "../../support/cli.js";
import { pack, projectWith } from "../../support/packed.js";

let project: string;
const run = (words = [], env = {}, cwd = project) =>
  execa(process.execPath, [join(project, "node_modules/rpc-parity/dist/rpc-parity.js"), "run", ...words], {
    cwd,
    env: { GITHUB_ACTIONS: undefined, GITHUB_STEP_SUMMARY: undefined, ...env },
    reject: false,
    all: true,
  });

beforeAll(async () => {
  project = await projectWith([await pack()]);
  cpSync(join(project, "node_modules/rpc-parity/docs/examples/notes"), project, { recursive: true });
  await execa("buf", ["generate"], { cwd: project, preferLocal: true, localDir: packageRoot });
});

test("the page shows its example files as they are", () => {
  const page = readFileSync(join(packageRoot, "docs/service-scenarios.md"), "utf8");
  const shown = [...page.matchAll(/\]\(examples\/notes\/([\w.-]+)\):\n\n```\w+\n(.*?)```/gs)];
  expect(shown).toHaveLength(page.match(/```(ts|yaml)/g).length);
  for (const [, file, code] of shown) expect(code).toBe(readFileSync(join(project, file), "utf8"));
});

test("a .proto folder asks for buf, and with it the first example passes", async () => {
  const without = await run([], { PATH: "", NODE_PATH: undefined });
  expect(without.stderr).toContain("npm install --save-dev @bufbuild/buf");
  expect(without.exitCode).toBe(2);
  // The checkout's own buf, which is too large to install again.
  mkdirSync(join(project, "node_modules/@bufbuild"), { recursive: true });
  symlinkSync(join(packageRoot, "node_modules/@bufbuild/buf"), join(project, "node_modules/@bufbuild/buf"), "junction");
  expect((await run()).all).toContain("Runs: 12 passed, 0 failed, 0 errored");
});

test.each([
  ["server.yaml", 4],
  ["framework.yaml", 14],
])("the example %s passes", async (config, runs) => {
  expect((await run(["--config", config])).all).toContain(`Runs: ${runs} passed, 0 failed, 0 errored`);
});

test("the example of CORS passes", async () => {
  expect((await run(["--test-file", "cors.yaml"])).all).toContain("Runs: 6 passed, 0 failed, 0 errored");
});

test("the example for a running server passes", async () => {
  const PORT = String(await freePort());
  const server = execa(process.execPath, ["--import", "tsx", "server.ts"], {
    cwd: project,
    env: { PORT },
    reject: false,
  });
  onTestFinished(() => void server.kill());
  const env = { NOTES_URL: `http://127.0.0.1:${PORT}`, NOTES_TOKEN: "an-example-token" };
  await vi.waitUntil(async () => !(await whyUnreachable(env.NOTES_URL)), { timeout: 60_000 });
  expect((await run(["--config", "staging.yaml"], env)).all).toContain("Runs: 2 passed, 0 failed, 0 errored");
});

test("a routes module is served by the project's own Connect", async () => {
  writeFiles(project, {
    "own-copy.yaml": "services: { notes: { schema: proto, routes: own-copy.ts, suites: read-only.yaml } }",
    "own-copy.ts": `
      import { routes as notes } from "./routes.js";
      export function routes(router) {
        if (!/node_modules.@connectrpc.connect/.test(new Error().stack)) throw new Error("called by a bundled copy");
        notes(router);
      }`,
  });
  expect((await run(["--config", "own-copy.yaml"])).all).toContain("Runs: 6 passed, 0 failed, 0 errored");
});

test("a copy of the outbox example passes", async () => {
  const copy = join(project, "outbox");
  cpSync(join(project, "node_modules/rpc-parity/server-under-test/example-outbox"), copy, { recursive: true });
  expect((await run([], {}, copy)).all).toContain("Runs: 2 passed, 0 failed, 0 errored, 0 waived, 6 skipped");
});
