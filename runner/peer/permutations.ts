// Expands suites into connectconformance's permutations, under its names.
import { posix } from "node:path";
import {
  Codec,
  CodecSchema,
  Compression,
  CompressionSchema,
  HTTPVersion,
  Protocol,
  ProtocolSchema,
} from "../gen/connectrpc/conformance/v1/config_pb.js";
import { type TestCase, type TestSuite, TestSuite_TestMode } from "../gen/connectrpc/conformance/v1/suite_pb.js";
import { InputError, quote } from "../input/input-error.js";
import type { ConfigSetting } from "../plan/implementations/settings.js";
import { fitsCase, isRelevant } from "../plan/runs/relevance.js";
import { hasRawResponse } from "../plan/suites/script.js";
import type { Suite } from "../plan/suites/suite-file.js";

export interface Permutation {
  name: string;
  suite: Suite;
  testCase: TestCase;
  setting: ConfigSetting;
  /** Runs against the second, independent gRPC stack in place of the reference side. */
  standIn: boolean;
}

export type Mode = "client" | "server" | "both";

interface StandIn {
  readonly marker: string;
  readonly protocols: readonly Protocol[];
  readonly cannotPlay: (testCase: TestCase) => boolean;
}

const MODES: Readonly<Record<Mode, { suiteMode?: TestSuite_TestMode; standIn?: StandIn }>> = {
  client: {
    suiteMode: TestSuite_TestMode.CLIENT,
    standIn: {
      marker: "(grpc server impl)",
      protocols: [Protocol.GRPC, Protocol.GRPC_WEB],
      cannotPlay: hasRawResponse,
    },
  },
  server: {
    suiteMode: TestSuite_TestMode.SERVER,
    standIn: {
      marker: "(grpc client impl)",
      protocols: [Protocol.GRPC],
      cannotPlay: ({ request }) => request?.rawRequest !== undefined,
    },
  },
  both: {},
};

/** Throws an InputError if there is no permutation, or if two have one name. */
export function peerPermutations(
  suites: readonly Suite[],
  settings: readonly ConfigSetting[],
  mode: Mode,
): Permutation[] {
  const { standIn } = MODES[mode];
  const permutations = suites
    .filter(({ definition }) => appliesIn(mode, definition))
    .flatMap((suite) => permute(suite, settings, standIn));
  if (permutations.length === 0) throw new InputError(`no case applies to these features in ${mode} mode.`);
  const names = new Set<string>();
  for (const { name, suite } of permutations) {
    if (names.has(name)) throw new InputError(`${suite.file}: two cases have the full name ${quote(name)}.`);
    names.add(name);
  }
  return permutations;
}

export function appliesIn(mode: Mode, suite: TestSuite): boolean {
  return !suite.mode || suite.mode === MODES[mode].suiteMode;
}

function permute(suite: Suite, settings: readonly ConfigSetting[], standIn: StandIn | undefined): Permutation[] {
  const { definition } = suite;
  const playable = new Set(definition.testCases.filter((testCase) => standIn && !standIn.cannotPlay(testCase)));
  const permutations: Permutation[] = [];
  for (const setting of settings) {
    if (!isRelevant(definition, setting)) continue;
    const prefix = namePrefix(definition, setting);
    const marker = standIn && reaches(standIn, setting) ? standIn.marker : undefined;
    for (const testCase of definition.testCases) {
      if (testCase.request?.streamType !== setting.streamType || !fitsCase(testCase, setting)) continue;
      const { testName } = testCase.request;
      permutations.push({ name: cleaned(`${prefix}/${testName}`), suite, testCase, setting, standIn: false });
      if (marker && playable.has(testCase)) {
        permutations.push({
          name: cleaned(`${prefix}/${marker}/${testName}`),
          suite,
          testCase,
          setting,
          standIn: true,
        });
      }
    }
  }
  return permutations;
}

function reaches({ protocols }: StandIn, { version, protocol, codec, compression, tls }: ConfigSetting): boolean {
  const plain = compression === Compression.IDENTITY || compression === Compression.GZIP;
  return (
    !tls && plain && codec === Codec.PROTO && version !== HTTPVersion.HTTP_VERSION_3 && protocols.includes(protocol)
  );
}

/** An axis is left out where the suite pins it to one value. */
function namePrefix(suite: TestSuite, { version, protocol, codec, compression, tls }: ConfigSetting): string {
  const segments: [pinned: boolean, text: string][] = [
    [false, suite.name],
    [suite.relevantHttpVersions.length === 1, `HTTPVersion:${version}`],
    [suite.relevantProtocols.length === 1, `Protocol:${ProtocolSchema.value[protocol]?.name}`],
    [suite.relevantCodecs.length === 1, `Codec:${CodecSchema.value[codec]?.name}`],
    [suite.relevantCompressions.length === 1, `Compression:${CompressionSchema.value[compression]?.name}`],
    [suite.reliesOnTls, `TLS:${tls}`],
  ];
  return segments.flatMap(([pinned, text]) => (pinned ? [] : [text])).join("/");
}

/** As a file path is cleaned. Few names need it, and the test is far quicker than the work. */
function cleaned(name: string): string {
  return /\/[/.]|^\.|\/$/.test(name) ? posix.normalize(name).replace(/(?<=.)\/$/, "") : name;
}
