import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Checksums } from "../../../../runner/recording/storage/checksums.js";
import { cli, judged } from "../../../support/cli.js";
import { served, store } from "../project.js";

const FILES = Object.fromEntries(
  ["instrumented.mjs", "exporting.mjs"].map((name) => [
    name,
    readFileSync(join(import.meta.dirname, "fixtures", name), "utf8"),
  ]),
);
const IN_MEMORY = { routes: "instrumented.mjs", transports: ["connect-h1", "grpc-web-h1"] };
const exporting = (words, server = {}, transports?) =>
  served({ command: ["${node}", "exporting.mjs", "${port}", ...words], ...server }, transports);

const emitting = (key) => ({ name: key, steps: [{ call: "Put", request: { key } }] });
const tagged = (name, connect, web) => ({
  name,
  steps: [{ call: "Put", request: { key: "attributes", text: JSON.stringify([connect, web]) } }],
});
const project = (scenarios, service) => store({ scenarios }, { telemetry: true, ...service }, FILES);
const pathsOf = ({ findings }) => findings.flatMap(({ differences }) => differences.map(({ path }) => path)).sort();
const attribute = (name) => `spans["internal put"][0].attributes["${name}"]`;

test.concurrent("in memory, a difference in a net change, a kind, a namesake, a link or a late event is found", async () => {
  const scenarios = ["balanced", "leak", "kind", "namesakes", "link", "events"].map(emitting);
  const result = await judged(["run"], project(scenarios, IN_MEMORY));
  expect(pathsOf(result)).toEqual([
    "metrics.in_flight.netChanges[0]",
    "metrics.size.kind",
    "metrics.wait.labelSets[0].web",
    'spans["internal put"][0].events[150].name',
    'spans["internal put"][0].links',
  ]);
  expect(result.exitCode).toBe(1);
});

test.concurrent("a shared server's gRPC exports are compared, and a leak stays with the run that made it", async () => {
  const scenarios = ["leak", "balanced"].map(emitting);
  const result = await judged(["run"], project(scenarios, exporting(["grpc"], { shared: true })));
  expect(result.findings).toMatchObject([{ unstable: false, differences: [{ path: "metrics.in_flight" }] }]);
  expect(result.stdout).not.toContain("S/balanced");
});

test.concurrent("a fresh server's counter of calls in flight has to end alike on each transport", async () => {
  const result = await judged(["run"], project([emitting("leak")], exporting(["http"])));
  expect(pathsOf(result)).toEqual(["metrics.in_flight.netChanges[0]"]);
});

test.concurrent("an export that cannot be read makes the run errored, though its spans came", async () => {
  const service = exporting(["http"], { shared: true }, ["connect-h1"]);
  const { exitCode, stdout } = await cli(["run"], project(["undecodable", "astray"].map(emitting), service));
  expect(stdout).toMatch(/could not be read:\s+\/v1\/metrics/);
  expect(stdout).toMatch(/could not be read:\s+\/metrics:\s+OTLP\s+has\s+no/);
  expect(exitCode).toBe(1);
});

test.concurrent.each([false, true])(
  "metrics that come only as the server stops are an error, with shared %s",
  async (shared) => {
    const service = exporting(["http", "600000"], { shared }, ["connect-h1"]);
    const { exitCode, stdout } = await cli(["run"], project([emitting("kind")], service));
    expect(stdout).toContain("OTEL_METRIC_EXPORT_INTERVAL");
    expect(exitCode).toBe(1);
  },
);

test.concurrent("an instrument whose callback throws makes the run errored", async () => {
  const { exitCode, stdout } = await cli(["run"], project([emitting("unobservable")], IN_MEMORY));
  expect(stdout).toMatch(/a metric could not be read:\s+Error:\s+no\s+queue/);
  expect(exitCode).toBe(1);
});

test.concurrent("no variable from the shell, the server or a step overrides the settings for exports", async () => {
  const note = 'fs.appendFileSync("seen", JSON.stringify(process.env) + "\\n");';
  const env = { OTEL_EXPERIMENTAL_CONFIG_FILE: "theirs.yaml", OTEL_SDK_DISABLED: "true", OTEL_PROPAGATORS: "b3" };
  const command = ["${node}", "--import", "./note.mjs", "exporting.mjs", "${port}", "http"];
  const steps = [...emitting("kind").steps, { command: ["${node}", "note.mjs"], env }];
  const service = { telemetry: true, ...served({ command, env }, ["connect-h1"]) };
  const folder = store({ scenarios: [{ name: "a", steps }] }, service, {
    ...FILES,
    "note.mjs": `import fs from "node:fs"; ${note}`,
  });
  const shell = {
    OTEL_CONFIG_FILE: "theirs.yaml",
    OTEL_ATTRIBUTE_VALUE_LENGTH_LIMIT: "theirs",
    OTEL_BSP_MAX_QUEUE_SIZE: "theirs",
  };
  await cli(["run"], folder, shell);
  const seen = readFileSync(join(folder, "seen"), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(seen).toMatchObject(Array(2).fill({ OTEL_SDK_DISABLED: "false", OTEL_PROPAGATORS: "b3" }));
  expect(seen.flatMap(Object.entries).filter(([, value]) => value.startsWith("theirs"))).toEqual([]);
});

test.concurrent("one outcome passes under each protocol's names and spellings, and so does a metric that is left out", async () => {
  const scenarios = [
    tagged("success", { "rpc.system": "connect_rpc" }, { "rpc.system": "grpc", "rpc.grpc.status_code": 0 }),
    tagged("error", { "rpc.connect_rpc.error_code": "not_found" }, { "rpc.grpc_web.status_code": 5 }),
    tagged(
      "spelling",
      { "rpc.response.status_code": "CANCELED", "error.type": "CANCELED" },
      { "rpc.status_code": "CANCELLED", "error.type": "CANCELLED" },
    ),
    tagged(
      "metadata",
      { "rpc.connect_rpc.request.metadata.tenant": ["a"], "rpc.connect_rpc.request.metadata.content_type": ["x"] },
      { "rpc.grpc.request.metadata.tenant": ["a"], "rpc.grpc.request.metadata.content_type": ["y"] },
    ),
    tagged("addresses", { "grpc.target": "dns:///a:1" }, { "grpc.target": "dns:///a:2", "net.peer.ip": "::1" }),
    emitting("leak"),
  ];
  const normalisers = [{ metric: "in_flight", reason: "it is sampled" }];
  const result = await judged(["run"], project(scenarios, { ...IN_MEMORY, normalisers }));
  expect(result).toMatchObject({ exitCode: 0, findings: [] });
});

test.concurrent("another code, other metadata or another database is still a difference", async () => {
  const database = (host) => ({ "db.system.name": "postgresql", "server.address": host });
  const scenarios = [
    tagged("code", { "rpc.connect_rpc.error_code": "not_found" }, { "rpc.grpc.status_code": 13 }),
    tagged("metadata", { "rpc.connect_rpc.request.metadata.tenant": "a" }, { "rpc.grpc.request.metadata.tenant": "b" }),
    tagged("database", database("primary"), database("replica")),
  ];
  expect(pathsOf(await judged(["run"], project(scenarios, IN_MEMORY)))).toEqual(
    ["rpc.request.metadata.tenant", "rpc.response.status_code", "server.address"].map(attribute),
  );
});

test.concurrent("a recording without kinds and links is judged without them, and their arrival is no change", async () => {
  const folder = project(["leak", "link"].map(emitting), IN_MEMORY);
  await cli(["run", "--record", "new.jsonl"], folder);
  const older = (_, value) =>
    value?.labelSets || value?.events
      ? { ...value, links: undefined, netChanges: undefined, ...(value.labelSets && { kind: undefined }) }
      : value;
  const checksums = new Checksums();
  const lines = readFileSync(join(folder, "new.jsonl"), "utf8").trim().split("\n");
  const summed = lines.map((line) => checksums.append(JSON.stringify({ ...JSON.parse(line), sum: undefined }, older)));
  writeFileSync(join(folder, "old.jsonl"), Buffer.concat(summed));
  expect(await judged(["report", "old.jsonl"], folder)).toMatchObject({ exitCode: 0, findings: [] });
  const { stdout } = await cli(["compare", "old.jsonl", "new.jsonl"], folder);
  expect(stdout).toContain("verdict");
  expect(stdout).not.toContain("metrics.in_flight.kind");
});
