import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { connectNodeAdapter } from "@connectrpc/connect-node";
import { expect, onTestFinished, test, vi } from "vitest";
import { freePort } from "../../../runner/subjects/service/servers/free-port.js";
import { whyUnreachable } from "../../../runner/subjects/service/servers/reachability.js";
import { judged } from "../../support/cli.js";
import { oneScenario, served, store } from "./project.js";

const run = (...project) => judged(["run"], store(...project));
const noting = { command: ["${node}", "server.mjs", "${port}", "starts"], env: { DATA: "${tmp}" } };
const startsIn = (folder) => readFileSync(join(folder, "starts"), "utf8").trim().split("\n");
const at = (url) => ({ routes: undefined, url, transports: ["connect-h1", "grpc-web-h1"] });
const startsEmpty = oneScenario({ call: "List", expect: { replies: [] } }, { call: "Put", request: { key: "a" } });

test("a server starts afresh for each run, with a folder that is removed afterwards", async () => {
  const folder = store(startsEmpty, served({ ...noting, ready: { log: "up and running" } }));
  expect((await judged(["run"], folder)).exitCode).toBe(0);
  const folders = startsIn(folder).map((line) => line.replace(/ \S+$/, ""));
  expect(new Set(folders).size).toBe(2);
  expect(folders.filter((path) => existsSync(path))).toEqual([]);
});

test("a shared server starts once, and `reset` goes before each run", async () => {
  const folder = store({ ...startsEmpty, reset: [{ call: "Clear" }] }, served({ ...noting, shared: true }));
  expect((await judged(["run"], folder)).exitCode).toBe(0);
  expect(startsIn(folder)).toHaveLength(1);
});

test.each([
  ["exits at once", { command: ["${node}", "missing.mjs", "${port}"] }, /code 1 before it was ready.*missing\.mjs/s],
  ["is never healthy", { ready: { http: "/healthz", limitMs: 500 } }, /was not ready within 500 ms/],
  ["dies", {}, /server store exited with code 3 during a scenario.*out of memory/s],
  ["dies slowly", { command: ["${node}", "lingering.mjs", "${port}"] }, /exited with code 3 during a scenario/],
])("a server that %s is one error with its cause", async (_, server, message) => {
  const { exitCode, stdout } = await run(oneScenario({ call: "Exit", expect: { code: "any" } }), served(server));
  expect(stdout).toMatch(message);
  expect(stdout).toContain("This left 2 runs without a result");
  expect(exitCode).toBe(1);
});

test("a server that is down is an error, even where the step expects that code", async () => {
  const suite = oneScenario({ call: "Tick", expect: { code: "unavailable" } });
  const { exitCode, stdout } = await run(suite, at(`http://127.0.0.1:${await freePort()}`));
  expect(stdout).toMatch(/cannot be reached: connect ECONNREFUSED/);
  expect(stdout).toContain("2 errored");
  expect(exitCode).toBe(1);
});

test("a server at a URL that dies in the last run is an error", async () => {
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const server = spawn(process.execPath, ["lingering.mjs", String(port)], { cwd: store(""), stdio: "ignore" });
  onTestFinished(() => void server.kill());
  await vi.waitUntil(async () => !(await whyUnreachable(url)), { timeout: 30_000 });
  const suite = oneScenario({ call: "Exit", expect: { code: "any" } });
  const { exitCode, stdout } = await run(suite, { ...at(url), transports: ["connect-h1"] });
  expect(stdout).toMatch(/cannot be reached: connect ECONNREFUSED/);
  expect(exitCode).toBe(1);
});

test("against a URL, runs take turns after the reset and none is repeated", async () => {
  const { routes } = await import(pathToFileURL(join(store(""), "routes.mjs")).href);
  const handler = connectNodeAdapter({ routes });
  const calls = [];
  const server = createServer((request, response) => {
    calls.push(request.url.split("/").at(-1));
    handler(request, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const service = at(`http://127.0.0.1:${server.address().port}`);
  const { findings } = await run({ ...oneScenario({ call: "Tick" }), reset: [{ call: "Clear" }] }, service);
  expect(findings).toMatchObject([{ differences: [{ path: "calls[0].messages[0].count" }] }]);
  expect(calls).toEqual(["Clear", "Tick", "Clear", "Tick"]);

  const { stdout } = await run({ ...oneScenario({ call: "Tick" }), reset: [{ call: "Get" }] }, service);
  expect(stdout).toContain('reset[0].error.code is "not_found", expected "ok"');
  expect(calls.slice(4)).toEqual(["Get", "Get"]);
});

test("telemetry that never comes is a finding, and inherited exporter settings are removed", async () => {
  const service = { ...served(noting, ["connect-h1"]), telemetry: true };
  // Without the waiver the run would be repeated, each time with the whole wait.
  const waiver = "- { reason: none is sent, case: '**', accept: { telemetry: null } }";
  const folder = store(oneScenario({ call: "Tick" }), service, { "rpc-parity.waivers.yaml": waiver });
  const { findings } = await judged(["run"], folder, { OTEL_EXPORTER_OTLP_HEADERS: "key=collector" });
  expect(findings).toMatchObject([{ differences: [{ path: "telemetry", value: null }] }]);
  expect(startsIn(folder)[0]).toMatch(/ undefined$/);
});
