import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { packageRoot } from "../../runner/input/package-root.js";
import { store } from "../subjects/service/project.js";
import { cli, judged, scratch } from "../support/cli.js";
import { fixtureCommand, manifest } from "../support/programs.js";

const casesIn = (folder, file = "explored-1.yaml") => parse(readFileSync(join(folder, file), "utf8")).testCases;
const scriptsIn = (folder, file?) =>
  casesIn(folder, file).map(({ requestMessages }) => requestMessages[0].responseDefinition);
const essence = ({ findings }) =>
  findings.filter(({ waived }) => !waived).map((each) => [each.case, each.path, each.values]);
const peculiar = (faults: string[], files = {}) =>
  scratch({
    "client-under-test/peculiar/manifest.yaml": manifest("peculiar", fixtureCommand("peculiar", "client", ...faults), {
      concurrent: true,
      waiversFrom: "connect-es",
    }),
    ...files,
  });
const ON_GRPC = ["--client", "peculiar", "--transport", "grpc-h2"];
const FIRST_CASES = ["--seed", "1", "--cases", "24"];
const LARGE_REPLY = { responseData: { repeat: { hex: "00" }, times: 16384 } };

describe("explore", () => {
  test("shrinks each fault to one minimal case, which `run` replays to the same finding", async () => {
    const folder = peculiar(["large-reply", "astral"], { "explored-1.yaml": "mine" });
    const found = await judged(["explore", ...ON_GRPC, ...FIRST_CASES], folder);
    expect(found.exitCode).toBe(1);
    expect(readFileSync(join(folder, "explored-1.yaml"), "utf8")).toBe("mine");
    const scripts = scriptsIn(folder, "explored-1-2.yaml");
    expect(scripts.filter(({ responseData }) => responseData)).toEqual([LARGE_REPLY]);
    expect(scripts.filter(({ error }) => error)).toEqual([
      { error: { code: "aborted", message: expect.stringMatching(/^[\u{10000}-\u{10ffff}]$/u) } },
    ]);
    const replay = ["run", ...ON_GRPC, "--test-file", "explored-1-2.yaml"];
    expect(found.findings[0].repeat).toContain(replay.join(" "));
    expect(essence(await judged(replay, folder))).toEqual(essence(found));
  });

  test.each([
    ["client", "crash-on-exit", "exited with code 5 after its last answer"],
    ["server", "crash-on-stop", "was asked to stop, and exited with code 4"],
  ])("fails a %s that breaks only as it ends", async (role, fault, message) => {
    const folder = scratch({ "f.yaml": "features: { protocols: [PROTOCOL_CONNECT], supportsTls: false }" });
    const words = ["--mode", role, "--conf", "f.yaml", "--seed", "1", "--cases", "1"];
    const { exitCode, problems } = await judged(
      ["explore", ...words, "--", ...fixtureCommand("misbehaving", role, fault)],
      folder,
    );
    expect([exitCode, problems[0]?.message]).toEqual([1, expect.stringContaining(message)]);
  });

  test("does not follow up what a waiver for another case accepts", async () => {
    const waiver = {
      reason: "known",
      case: "Other/big",
      where: { transport: "grpc-h2" },
      accept: { "messages[0].data": "cut" },
    };
    const folder = peculiar(["large-reply", "astral"], { "rpc-parity.waivers.yaml": JSON.stringify([waiver]) });
    const { stdout } = await cli(["explore", ...ON_GRPC, ...FIRST_CASES], folder);
    expect(stdout).toMatch(/rpc-parity.waivers.yaml:1: \d+ cases?/);
    expect(scriptsIn(folder).filter(({ responseData }) => responseData)).toEqual([]);
    expect(scriptsIn(folder).filter(({ error }) => error)).toHaveLength(1);
  });

  test("finds the input that kills a server given as a command", async () => {
    const folder = scratch({ "features.yaml": "features: { protocols: [PROTOCOL_GRPC], versions: [HTTP_VERSION_2] }" });
    const words = ["--mode", "server", "--conf", "features.yaml", "--seed", "1", "--cases", "8"];
    const { exitCode, stdout } = await cli(
      ["explore", ...words, "--", ...fixtureCommand("peculiar", "server")],
      folder,
    );
    expect(exitCode).toBe(1);
    expect(stdout).toContain("exited with code 3");
    expect(casesIn(folder)).toContainEqual(
      expect.objectContaining({ streamType: "unary", requestHeaders: { "x-a-bin": "AA" } }),
    );
  });

  test("finds nothing between the reference sides, with one server at a time", async () => {
    const folder = scratch();
    const pair = ["--client", "reference", "--server", "reference", "--max-servers", "1"];
    const { exitCode, stdout } = await cli(["explore", ...pair, ...FIRST_CASES], folder);
    expect(stdout).toContain("Explored: 24 cases from seed 1");
    expect([exitCode, readdirSync(folder)]).toEqual([0, []]);
  });

  test("is not green when the time is up before a program has answered, and prints the seed that it chose", async () => {
    const mute = [process.execPath, "-e", "setInterval(() => {}, 1000)"];
    const { exitCode, stdout, stderr } = await cli(["explore", "--mode", "server", "--duration", "1s", "--", ...mute]);
    expect([exitCode, stderr]).toEqual([1, expect.stringMatching(/--seed \d+/)]);
    expect(stdout).toContain("the time was up before the first call had been answered");
  });

  test("calls only the named method of a service, and shrinks its request", async () => {
    const lossy = readFileSync(join(packageRoot, "test/fixtures/service/routes.mjs"), "utf8").replace(
      /put: .*/,
      'put: ({ count }, { protocolName }) => ({ done: protocolName !== "grpc" || Number.isSafeInteger(Number(count)) }),',
    );
    const folder = store("", { transports: ["in-process", "connect-h1", "grpc-h2"] }, { "routes.mjs": lossy });
    const found = await judged(["explore", "--method", "Put", ...FIRST_CASES], folder);
    const { scenarios } = parse(readFileSync(join(folder, "explored-1.yaml"), "utf8"));
    expect(scenarios.map(({ steps }) => steps)).toEqual([
      [{ call: "store.v1.Store/Put", request: { count: "9007199254740993" }, expect: { code: "any" } }],
    ]);
    expect(essence(await judged(["run", "--test-file", "explored-1.yaml"], folder))).toEqual(essence(found));
  });

  const SERVICE_ONLY = "services: { notes: { schema: proto, routes: routes.ts } }";
  test.each([
    [["--duration", "60"], "a unit"],
    [["--cases", "0"], "at least 1"],
    [["--client", "reference", "--output", "rpc-parity.yaml"], "this file exists"],
    [["--mode", "server", "--client", "reference", "--", "x"], "--client does not go with --mode"],
    [["--", "x"], "needs --mode"],
    [[], "name each method"],
    [["--service", "note", "--method", "X"], "there is no service"],
  ])("refuses %j", async (words, message) => {
    const { exitCode, stderr } = await cli(["explore", ...words], scratch({ "rpc-parity.yaml": SERVICE_ONLY }));
    expect([exitCode, stderr]).toEqual([2, expect.stringContaining(message)]);
  });
});
