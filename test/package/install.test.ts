import { pathToFileURL } from "node:url";
import { execa } from "execa";
import { expect, test } from "vitest";
import { copyOfCheckout, pack, projectWith } from "../support/packed.js";

async function gitUrl() {
  const cwd = await copyOfCheckout();
  const identity = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"];
  for (const words of [["init"], ["add", "."], [...identity, "commit", "-m", "test"]])
    await execa("git", words, { cwd });
  return `git+${pathToFileURL(cwd)}`;
}

test.each([
  ["npm pack", pack],
  ["a git URL", gitUrl],
])(
  "installed from %s, `npx rpc-parity run` works in an empty folder",
  { timeout: 600_000 },
  async (_source, locate) => {
    const cwd = await projectWith([await locate()]);
    const { stdout } = await execa("npx", ["--no", "rpc-parity", "run", "--run", "Basic/**"], { cwd });

    expect(stdout).toMatch(/connect-es -> connect-es +[1-9].*grpc-js.*PASSED/s);
  },
);
