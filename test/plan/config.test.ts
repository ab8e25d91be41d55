// No part of a project's files is passed over, and the built-in programs never pass in their place.

import { existsSync, readFileSync, renameSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { oneScenario, store } from "../subjects/service/project.js";
import { cli, judged, scratch } from "../support/cli.js";
import { manifest, suiteOf } from "../support/programs.js";

const SUITE = suiteOf("failure", { a: {} });
const ONE_CASE = ["--run", "Basic/unary/success"];
const refusal = (text, exitCode = 2) => ({ exitCode, stderr: expect.stringContaining(text) });

test.concurrent("a config is found under another spelling, and every report names it", async () => {
  const cwd = store(oneScenario({ call: "Tick" }));
  renameSync(join(cwd, "rpc-parity.yaml"), join(cwd, "RPC-Parity.yml"));
  const result = await judged(["run", "--run", "store/**", "--markdown", "r.md", "--html", "r.html"], cwd);

  expect(result).toMatchObject({ exitCode: 0, config: "RPC-Parity.yml" });
  const [markdown, page] = ["r.md", "r.html"].map((name) => readFileSync(join(cwd, name), "utf8"));
  const model = gunzipSync(Buffer.from(/id="model"[^>]*>([^<]*)/.exec(page)[1], "base64")).toString();
  for (const text of [result.stdout, markdown, model]) {
    expect(text).toContain("Config: RPC-Parity.yml");
  }
});

test.concurrent("a run with no config says so", async () => {
  const result = await judged(["run", "--server", "reference", "--transport", "connect-h1", ...ONE_CASE]);

  expect(result).toMatchObject({ config: null, stdout: expect.stringContaining("Config: none") });
});

test.concurrent("manifests, waivers and suites are found under other spellings", async () => {
  const cwd = scratch({
    "rpc-parity.yaml": "{ clients: [mine], suites: [suites], builtInSuites: false }",
    "suites/a.YML": SUITE,
    "client-under-test/mine/Manifest.yml": manifest("mine", ["none"]),
    "client-under-test/mine/waivers.yml": "- nonsense: 1",
  });

  expect((await cli(["list"], cwd)).stdout).toContain("Mine/a/Client:mine");
  expect(await cli(["run"], cwd)).toMatchObject(refusal("waivers.yml:1:"));
});

test.concurrent.each([
  [{ "rpc-parity.yaml": "" }, "rpc-parity.yaml:1:1: the config is empty"],
  [{ "rpc-parity.yml": "# clients: [mine]\n" }, "the config is empty"],
  [{ "rpc-parity.yaml": "codecs: [json]\nservices: {}" }, "rpc-parity.yaml:2:1: the config selects nothing"],
  [{ "rpc-parity.yaml": "codecs: [json]", "rpc-parity.yml": "" }, "rpc-parity.yaml and rpc-parity.yml could both"],
  [{ "rpc-parity.waivers.yml": "- nonsense: 1" }, "rpc-parity.waivers.yml:1:"],
  [{ "rpc-parity.yaml": "codecs: [json]\n---\nclients: [mine]" }, "rpc-parity.yaml:3:1: a second YAML document"],
])("%j is refused", async (files, message) => {
  expect(await cli(["run", ...ONE_CASE], scratch(files))).toMatchObject(refusal(message));
});

test.concurrent("a config that is a link to nothing is refused", async () => {
  const cwd = scratch();
  symlinkSync("gone.yaml", join(cwd, "rpc-parity.yaml"));

  expect(await cli(["list"], cwd)).toMatchObject(refusal("rpc-parity.yaml: cannot read the file"));
});

test.concurrent("init does not put a second config beside one of another spelling", async () => {
  const cwd = scratch({ "rpc-parity.yml": "codecs: [json]" });

  expect((await cli(["init"], cwd)).stdout).toContain("kept   rpc-parity.yml");
  expect(existsSync(join(cwd, "rpc-parity.yaml"))).toBe(false);
});

test.concurrent("only --compat takes a second document, as connectconformance does, and it warns", async () => {
  const cwd = scratch({ "s.yaml": `${SUITE}\n---\n[broken`, "f.yaml": "features: {}\n---\nmore: 1" });
  const words = ["list", "--cases", "--mode", "client", "--conf", "f.yaml", "--test-file", "s.yaml"];

  expect(await cli(words, cwd)).toMatchObject(refusal("f.yaml:3:1: a second YAML document"));
  expect(await cli([...words, "--compat"], cwd)).toMatchObject({
    exitCode: 0,
    stderr: expect.stringMatching(/^warning: f.yaml:3:1: .*not read.\nwarning: s.yaml:/),
  });
});
