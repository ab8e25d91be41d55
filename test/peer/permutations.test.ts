import { readdirSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { buildSync } from "esbuild";
import { describe, expect, test } from "vitest";
import { peerPermutations } from "../../runner/peer/permutations.js";
import { readFeatures } from "../../runner/plan/implementations/features.js";
import { expandConfig } from "../../runner/plan/implementations/settings.js";
import { builtInSuites } from "../../runner/plan/suites/built-in-suites.js";
import { readSuite, readSuites } from "../../runner/plan/suites/suite-file.js";
import { yaml } from "../input/files.js";

const settings = (features) => expandConfig(readFeatures(yaml(`features: {${features}}`)));
const DEFAULTS = settings("");
const EVERYTHING = settings(
  "versions: [1, 2, 3], compressions: [1, 2, 3, 4, 5, 6], supportsTlsClientCerts: true, supportsHalfDuplexBidiOverHttp1: true",
);
const counts = (suites, among) =>
  ["server", "client", "both"].map((mode) => peerPermutations(suites, among, mode).length);
const suite = (head, name = "a") => readSuite(yaml(`{${head}, testCases: [{name: "${name}", streamType: unary}]}`));
const names = (suites, among, mode) => peerPermutations(suites, among, mode).map(({ name }) => name);

describe("names", () => {
  const grpcOnly = settings("protocols: [2], codecs: [1], compressions: [2], supportsTls: false");
  const pinned =
    "relevantHttpVersions: [2], relevantProtocols: [grpc], relevantCodecs: [proto], relevantCompressions: [gzip]";

  test("have every axis that the suite leaves open, and a marker for the stand-in", () => {
    const axes =
      "My Suite/HTTPVersion:2/Protocol:PROTOCOL_GRPC/Codec:CODEC_PROTO/Compression:COMPRESSION_GZIP/TLS:false";
    const suites = [suite("name: My Suite")];
    expect(names(suites, grpcOnly, "both")).toEqual([`${axes}/a`]);
    expect(names(suites, grpcOnly, "server")).toEqual([`${axes}/a`, `${axes}/(grpc client impl)/a`]);
    expect(names(suites, grpcOnly, "client")).toEqual([`${axes}/a`, `${axes}/(grpc server impl)/a`]);
  });

  test("lack the axes that the suite pins, and are cleaned like a path", () => {
    expect(names([suite(`name: S, ${pinned}, reliesOnTls: true`, "x//y/../z/")], DEFAULTS, "client")).toEqual([
      "S/x/z",
    ]);
  });

  test("must be distinct, and there must be one", () => {
    const twins = ["S", "S/"].map((name) => suite(`name: ${name}`));
    expect(() => names(twins, grpcOnly, "both")).toThrow("two cases have the full name");
    expect(() => names([suite("name: S, mode: client")], grpcOnly, "both")).toThrow("no case applies");
  });
});

describe("the built-in suites", () => {
  const compat = builtInSuites().filter(({ further }) => !further);

  test("have as many cases and permutations as connectconformance v1.0.7", () => {
    expect(compat).toHaveLength(32);
    expect(compat.flatMap(({ definition }) => definition.testCases)).toHaveLength(274);
    expect(counts(compat, DEFAULTS)).toEqual([3620, 4618, 2776]);
    expect(counts(compat, EVERYTHING)).toEqual([13_022, 15_753, 10_654]);
  });

  test("are what their files say", () => {
    const parsed = readSuites(compat.map(({ file }) => file)).map(({ sources: _lines, ...suite }) => suite);
    // Node's comparison, because the matcher's takes seconds over megabytes of padding.
    expect(isDeepStrictEqual(compat, parsed)).toBe(true);
  });

  test("are planned without loading a parser", () => {
    const entryPoints = [
      "plan/suites/built-in-suites",
      "peer/permutations",
      "plan/implementations/settings",
      "input/pattern",
    ].map((name) => `runner/${name}.ts`);
    const { metafile } = buildSync({
      entryPoints,
      bundle: true,
      platform: "node",
      format: "esm",
      outdir: "unwritten",
      write: false,
      metafile: true,
    });
    expect(Object.keys(metafile.inputs).filter((path) => /node_modules\/(yaml|zod)\//.test(path))).toEqual([]);
  });
});

// The variable names a folder that holds the 32 suite files of connectconformance v1.0.5.
const peerSuites = process.env.CONNECTCONFORMANCE_SUITES;

test.skipIf(!peerSuites)("connectconformance's own files expand as they do there", () => {
  const suites = readSuites(readdirSync(peerSuites).map((name) => join(peerSuites, name)));
  expect(counts(suites, DEFAULTS)).toEqual([3600, 4574, 2776]);
  expect(counts(suites, EVERYTHING)).toEqual([12_998, 15_696, 10_654]);
});
