// Follows docs/testing-a-service.md in a new project, with the package as npm installs it.
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { beforeAll, expect, test } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import { packageRoot } from "../../runner/input/package-root.js";
import { writeFiles } from "../support/cli.js";
import { pack, projectWith } from "../support/packed.js";

const pinned = (...names) => names.map((name) => `${name}@${manifest.devDependencies[name]}`);
const page = readFileSync(join(packageRoot, "docs/testing-a-service.md"), "utf8");
const shown = [...page.matchAll(/\]\(examples\/notes\/([\w.-]+)\):\n\n```ts\n(.*?)```/gs)];

let project: string;
const run = (command, ...args) =>
  execa(command, args, { cwd: project, preferLocal: true, reject: false, all: true, env: { NO_COLOR: "1" } });
const nodeTest = (...files) => run(process.execPath, "--import", "tsx", "--test", "--test-reporter=tap", ...files);
const evaluate = (code) => run(process.execPath, "--input-type=module", "--eval", code);

beforeAll(async () => {
  const connect = pinned("@connectrpc/connect", "@connectrpc/connect-node", "@bufbuild/protobuf");
  project = await projectWith([await pack(), ...connect, ...pinned("vitest", "@types/node")]);
  cpSync(join(project, "node_modules/rpc-parity/docs/examples/notes"), project, { recursive: true });
  // The checkout's own buf, which is too large to install again.
  await execa("buf", ["generate"], { cwd: project, preferLocal: true, localDir: packageRoot });
});

test("the page shows its example files as they are", () => {
  expect(shown).toHaveLength(page.match(/```ts/g).length);
  for (const [, file, code] of shown) expect(code).toBe(readFileSync(join(project, file), "utf8"));
});

test("the examples pass in node:test", async () => {
  const { exitCode, all } = await nodeTest("notes.test.ts", "masks.test.ts", "own-transport.test.ts");
  expect(all).toContain("# pass 3");
  expect(exitCode).toBe(0);
});

test("the example passes in Vitest", async () => {
  const { exitCode, all } = await run("vitest", "run", "notes.spec.ts");
  expect(all).toMatch(/Tests +1 passed/);
  expect(exitCode).toBe(0);
});

test.each([
  ["testing", (file) => nodeTest(file)],
  ["vitest", (file) => run("vitest", "run", file)],
])("a difference fails a test from rpc-parity/%s", async (module, runFile) => {
  const file = `differing/${module}.test.js`;
  writeFiles(project, {
    [file]: `
      import { createClient } from "@connectrpc/connect";
      import { transportParityTest } from "rpc-parity/${module}";
      import { NoteService } from "../gen/notes/v1/notes_pb.ts";
      import { routes } from "../routes.ts";
      transportParityTest("differs", {
        routes,
        scenario: ({ transport, name }) =>
          createClient(NoteService, transport).addNote({}).catch(() => name === "grpc-h2"),
      });`,
  });
  const { exitCode, all } = await runFile(file);
  expect(all).toContain("Odd one out: grpc-h2");
  expect(exitCode).toBe(1);
});

test("importing the library loads no YAML, schema or telemetry package", async () => {
  writeFiles(project, {
    "log-imports.js": `
      import { writeSync } from "node:fs";
      export const resolve = (specifier, context, next) => (writeSync(1, specifier + "\\n"), next(specifier, context));`,
  });
  const { stdout } = await evaluate(`
    (await import("node:module")).register("./log-imports.js", import.meta.url);
    await import("rpc-parity/testing");`);
  expect(stdout).toContain("@connectrpc/connect-node");
  expect(stdout).not.toMatch(/^(yaml|zod|execa|semver|tsx|vitest|@opentelemetry)/m);
});

test("the examples type-check, without the optional packages", async () => {
  const options = "--noEmit --strict --module nodenext --types node".split(" ");
  const files = ["notes.test.ts", "masks.test.ts", "own-transport.test.ts"];
  const check = { cwd: project, preferLocal: true, localDir: packageRoot, reject: false };
  expect(await execa("tsc", [...options, ...files], check)).toMatchObject({ stdout: "", exitCode: 0 });
});

test("telemetry names the packages that it needs; with them, its example passes", async () => {
  const { stderr } = await evaluate('import "rpc-parity/telemetry";');
  const [, packages] = /^ +npm install --save-dev (@open.*)$/m.exec(stderr);
  await execa("npm", ["install", "--prefer-offline", "--no-audit", ...packages.split(" ")], { cwd: project });
  expect((await nodeTest("telemetry.test.ts")).all).toContain("# pass 1");
});
