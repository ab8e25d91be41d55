// Follows the README's install commands.
import { readdirSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { execa } from "execa";
import { beforeAll, describe, expect, test } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import { packageRoot } from "../../runner/input/package-root.js";
import { scratch } from "../support/cli.js";
import { copyOfCheckout, pack, projectWith } from "../support/packed.js";

const readme = readFileSync(join(packageRoot, "README.md"), "utf8");
const blockWith = (word) =>
  [...readme.matchAll(/```sh\n(.*?)\n```/gs)].map(([, block]) => block).find((block) => block.includes(word));

async function gitUrl() {
  const cwd = await copyOfCheckout();
  const identity = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"];
  for (const words of [["init"], ["add", "."], [...identity, "commit", "-m", "test"]])
    await execa("git", words, { cwd });
  return pathToFileURL(cwd).href;
}

const places = {};
beforeAll(async () => {
  places["PATH-OF-THE-TARBALL"] = await pack();
  places["URL-OF-THIS-REPOSITORY"] = await gitUrl();
});

describe.each(["11", "12"])("on npm %s", (major) => {
  let env: Record<string, string | undefined>;
  beforeAll(async () => {
    const bin = join(await projectWith([`npm@${major}`]), "node_modules/.bin");
    // The npm that runs the tests passes its settings on, and a new user has none of them.
    const inherited = Object.keys(process.env).filter((name) => name.startsWith("npm_"));
    env = {
      ...Object.fromEntries(inherited.map((name) => [name, undefined])),
      PATH: bin + delimiter + process.env.PATH,
      npm_config_prefer_offline: "true",
    };
  });

  test.each(["PATH-OF-THE-TARBALL", "URL-OF-THIS-REPOSITORY"])(
    "installed from %s, `npx rpc-parity run` works",
    { timeout: 600_000 },
    async (placeholder) => {
      // Without a package.json, npm would install into any project that it finds further up.
      const options = { cwd: scratch({ "package.json": "{}" }), env, shell: true };
      expect((await execa("npm --version", options)).stdout).toMatch(new RegExp(`^${major}\\.`));
      for (const command of blockWith(placeholder).split("\n")) {
        await execa(command.replace(placeholder, places[placeholder]), options);
      }
      const { stdout } = await execa('npx --no rpc-parity run --run "Basic/**"', options);

      expect(stdout).toMatch(/connect-es -> connect-es +[1-9].*grpc-js.*PASSED/s);
    },
  );
});

test("the package has a notice, with the licence's text, for every package that it bundles", async () => {
  const dist = join(await projectWith([places["PATH-OF-THE-TARBALL"]]), "node_modules/rpc-parity/dist");
  const notices = readFileSync(join(dist, "THIRD-PARTY-NOTICES.txt"), "utf8").split(/^={20,}\n\n/m);
  const noticeOf = (name) => notices.find((notice) => notice.startsWith(`${name} `)) ?? "";
  // The bundler heads each module's code with its path.
  const code = readdirSync(dist, { recursive: true }).filter((file) => file.endsWith(".js"));
  const bundled = new Set(
    code.flatMap((file) =>
      [...readFileSync(join(dist, file), "utf8").matchAll(/^ *\/\/ \S*node_modules\/((?:@[^/]+\/)?[^/]+)/gm)].map(
        ([, name]) => name,
      ),
    ),
  );

  expect([...bundled]).toEqual(expect.arrayContaining(["commander", "grpc-web", "@connectrpc/connect"]));
  expect([...bundled].filter((name) => !/permission|redistribut|license/i.test(noticeOf(name).slice(100)))).toEqual([]);
  expect(noticeOf("@bufbuild/protobuf")).toMatch(/Copyright \d+ Google.*TERMS AND CONDITIONS/s);
});

test("an older Node is refused, by name", async () => {
  const older = 'data:text/javascript,Object.defineProperty(process.versions, "node", { value: "24.1.0" })';
  const words = ["--import", older, join(packageRoot, "dist/rpc-parity.js"), "run"];

  expect(await execa(process.execPath, words, { reject: false })).toMatchObject({
    exitCode: 2,
    stderr: `rpc-parity needs Node ${manifest.engines.node}, and this is Node 24.1.0.`,
  });
});
