// What a case needs of a setting, in words, for saying why it has no run.
import { CODEC_NAMES, COMPRESSION_NAMES } from "../../contract/transports.js";
import { type TestCase, type TestSuite, TestSuite_TestMode } from "../../gen/connectrpc/conformance/v1/suite_pb.js";
import type { ConfigSetting } from "../implementations/settings.js";
import { PROTOCOL_NAMES } from "./coordinates.js";

type Need = readonly [text: string, isMet: (setting: ConfigSetting) => boolean];

/** Something that may lack what a case needs. `name` starts a sentence, as in "client grpc-go". */
interface Provider {
  name: string;
  settings: readonly ConfigSetting[];
}

export function otherModeText({ mode }: TestSuite): string {
  return `its suite tests ${mode === TestSuite_TestMode.CLIENT ? "clients" : "servers"} only`;
}

/** Why no setting that all of `providers` have fits the case. */
export function unmetNeedText(suite: TestSuite, testCase: TestCase, providers: Provider[]): string {
  if (suite.connectVersionMode) return "no feature selects the connectVersionMode of its suite";
  const needs = needsOf(suite, testCase);
  for (const { name, settings } of providers) {
    const unmet = needs.find(([, isMet]) => !settings.some(isMet));
    if (unmet) return `${name} does not support ${unmet[0]}`;
  }
  const wanted = needs.map(([text]) => text).join(" with ") || "a plain call";
  return `no setting of ${providers.map(({ name }) => name).join(" and ")} allows ${wanted}`;
}

function needsOf(suite: TestSuite, { protocols, httpVersions, codecs, compressions }: TestCase): Need[] {
  const oneOf = <Key extends "protocol" | "version" | "codec" | "compression">(
    key: Key,
    own: ConfigSetting[Key][],
    inherited: ConfigSetting[Key][],
    nameOf: (value: ConfigSetting[Key]) => string | undefined,
  ): Need[] => {
    const values =
      own.length > 0 ? own.filter((value) => inherited.length === 0 || inherited.includes(value)) : inherited;
    const text = values.map((value) => nameOf(value) ?? `${key} ${value}`).join(" or ");
    return values.length > 0 ? [[text, (setting) => values.includes(setting[key])]] : [];
  };
  const feature = (wanted: boolean, key: "tls" | "clientCerts" | "get" | "limit", text: string): Need[] =>
    wanted ? [[text, (setting) => setting[key]]] : [];
  return [
    ...oneOf("protocol", protocols, suite.relevantProtocols, (value) => PROTOCOL_NAMES[value]),
    ...oneOf("version", httpVersions, suite.relevantHttpVersions, (value) => `HTTP/${value === 1 ? "1.1" : value}`),
    ...oneOf("codec", codecs, suite.relevantCodecs, (value) => CODEC_NAMES[value - 1]),
    ...oneOf("compression", compressions, suite.relevantCompressions, (value) => COMPRESSION_NAMES[value - 1]),
    ...feature(suite.reliesOnTls, "tls", "TLS"),
    ...feature(suite.reliesOnTlsClientCerts, "clientCerts", "client certificates"),
    ...feature(suite.reliesOnConnectGet, "get", "Connect GET"),
    ...feature(suite.reliesOnMessageReceiveLimit, "limit", "a receive limit"),
  ];
}
