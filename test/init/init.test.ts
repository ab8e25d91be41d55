import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { beforeAll, expect, test } from "vitest";
import { cli, scratch, writeFiles } from "../support/cli.js";
import { pack, projectWith } from "../support/packed.js";

let installed: string;
beforeAll(async () => {
  installed = await projectWith([await pack()]);
}, 300_000);

const LOSES_TRAILERS_ON_GRPC = `[
  (next) => async (request) => {
    const response = await next(request);
    if (/^application\\/grpc\\+/.test(request.header.get("content-type") ?? "")) {
      for (const name of ["x-cost", "x-echoed-bytes"]) response.trailer.delete(name);
    }
    return response;
  },
]`;

test.each([
  ["service", "parity/routes.mts", "my-service/First/**", "trailers.x-echoed-bytes"],
  ["client", "client-under-test/my-client/main.mts", "First/**", "trailers.x-cost"],
  ["server", "server-under-test/my-server/main.mts", "First/**", "trailers.x-cost"],
])("init %s reaches a green run, and then names a planted fault", async (kind, source, pattern, cause) => {
  const cwd = scratch({ "package.json": "{}" });
  symlinkSync(join(installed, "node_modules"), join(cwd, "node_modules"), "junction");
  const command = (...words) => execa("rpc-parity", words, { cwd, preferLocal: true, localDir: cwd, reject: false });
  const run = () => command("run", "--run", pattern, "--transport", "connect-h1,connect-h2,grpc-h2");

  expect((await command("init", kind)).stdout).toMatch(/Next:\n {2}npx rpc-parity run$/);
  const [, schema] = /\$schema=(.*)/.exec(readFileSync(join(cwd, "rpc-parity.yaml"), "utf8"));
  expect(existsSync(join(cwd, schema))).toBe(true);
  expect(await run()).toMatchObject({ exitCode: 0, stdout: expect.stringContaining("PASSED") });

  writeFiles(cwd, { [source]: readFileSync(join(cwd, source), "utf8").replace("= []", `= ${LOSES_TRAILERS_ON_GRPC}`) });
  const { exitCode, stdout } = await run();
  expect(stdout).toMatch(new RegExp(`FAIL \\w+: \\S*${cause} in .*\\n.*Odd one out: .*grpc-h2`));
  expect(exitCode).toBe(1);
});

test("init overwrites nothing, and says what the config lacks", async () => {
  const cwd = scratch({ "rpc-parity.yaml": "clients: [mine]\n", "suites/first.yaml": "mine" });
  const { exitCode, stdout } = await cli(["init", "server"], cwd, { NODE_PATH: undefined });

  expect([exitCode, readFileSync(join(cwd, "rpc-parity.yaml"), "utf8")]).toEqual([0, "clients: [mine]\n"]);
  expect(readFileSync(join(cwd, "suites/first.yaml"), "utf8")).toBe("mine");
  expect(stdout).toMatch(/kept +rpc-parity.yaml.*servers: \[my-server\]/s);
});

test("where the package is not installed, the commands that init prints install it and reach a green run", async () => {
  const cwd = scratch({ "package.json": "{}" });
  const elsewhere = join(installed, "node_modules/rpc-parity/dist/rpc-parity.js");
  const options = { cwd, env: { NODE_PATH: undefined, npm_config_prefer_offline: "true", npm_config_yes: "false" } };
  const { stdout } = await execa(process.execPath, [elsewhere, "init", "service"], options);

  const commands = stdout.split("Next:\n")[1].split("\n");
  expect(commands).toHaveLength(3);
  expect((await execa(commands.join(" && "), { ...options, shell: true })).stdout).toContain("PASSED");
});
