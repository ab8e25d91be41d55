// Expands a feature file into the settings that a program is tested under.
import { create, type DescMessage, type Message } from "@bufbuild/protobuf";
import { isReflectList, reflect } from "@bufbuild/protobuf/reflect";
import {
  Codec,
  Compression,
  type Config,
  type ConfigCase,
  ConfigCaseSchema,
  type Features,
  FeaturesSchema,
  HTTPVersion,
  Protocol,
  StreamType,
} from "../../gen/connectrpc/conformance/v1/config_pb.js";
import { InputError } from "../../input/input-error.js";

export interface ConfigSetting {
  version: HTTPVersion;
  protocol: Protocol;
  codec: Codec;
  compression: Compression;
  streamType: StreamType;
  tls: boolean;
  clientCerts: boolean;
  get: boolean;
  limit: boolean;
}

/** Features that contradict each other. `path` leads to the field at fault. */
export class FeatureError extends InputError {
  constructor(
    readonly path: readonly (string | number)[],
    message: string,
  ) {
    super(message);
  }
}

/** Features with every default filled in. */
type Support = { [Key in Exclude<keyof Features, keyof Message>]-?: Exclude<Features[Key], undefined> };
type Constraint = readonly [broken: boolean, field: string, message: string];

const { HTTP_VERSION_1: H1, HTTP_VERSION_2: H2, HTTP_VERSION_3: H3 } = HTTPVersion;
const { HALF_DUPLEX_BIDI_STREAM: HALF_DUPLEX, FULL_DUPLEX_BIDI_STREAM: FULL_DUPLEX } = StreamType;

export function expandConfig(config: Config): ConfigSetting[] {
  const features = config.features ?? create(FeaturesSchema);
  const support = withDefaults(features);
  enforce(["features"], featureConstraints(features, support));
  const selected = (list: "includeCases" | "excludeCases"): ConfigSetting[] =>
    config[list].flatMap((entry, index) => {
      enforce([list, index], entryConstraints(entry, support));
      return select(entry, support);
    });
  const wanted = [...select(create(ConfigCaseSchema), support), ...selected("includeCases")];
  const settings = new Map(wanted.map((setting) => [keyOf(setting), setting]));
  for (const setting of selected("excludeCases")) settings.delete(keyOf(setting));
  if (settings.size === 0) throw new FeatureError([], "the features, less excludeCases, leave nothing to test.");
  return [...settings.values()];
}

/** What to tell the user about a config that is valid. */
export function configWarnings({ features, includeCases, excludeCases }: Config): string[] {
  const codecs = [...(features?.codecs ?? []), ...[...includeCases, ...excludeCases].map(({ codec }) => codec)];
  return codecs.includes(Codec.TEXT) ? ["CODEC_TEXT is never tested and is ignored."] : [];
}

function keyOf(setting: ConfigSetting): string {
  return Object.values(setting).join();
}

function orDefault<Value>(listed: readonly Value[], fallback: Value[]): Value[] {
  return listed.length > 0 ? [...new Set(listed)] : fallback;
}

function withDefaults(features: Features): Support {
  const { supportsH2c = true, supportsTls = true, supportsTrailers = true } = features;
  const { supportsHalfDuplexBidiOverHttp1 = false } = features;
  const versions = orDefault(features.versions, supportsTls || supportsH2c ? [H1, H2] : [H1]);
  const grpc = supportsTrailers && versions.includes(H2) ? [Protocol.GRPC] : [];
  const streamTypes = [StreamType.UNARY, StreamType.CLIENT_STREAM, StreamType.SERVER_STREAM, HALF_DUPLEX, FULL_DUPLEX];
  return {
    versions,
    protocols: orDefault(features.protocols, [Protocol.CONNECT, ...grpc, Protocol.GRPC_WEB]),
    codecs: orDefault(features.codecs, [Codec.PROTO, Codec.JSON]),
    compressions: orDefault(features.compressions, [Compression.IDENTITY, Compression.GZIP]),
    streamTypes: orDefault(
      features.streamTypes,
      streamTypes.filter((type) => carries(versions, type, supportsHalfDuplexBidiOverHttp1)),
    ),
    supportsH2c,
    supportsTls,
    supportsTrailers,
    supportsHalfDuplexBidiOverHttp1,
    supportsTlsClientCerts: features.supportsTlsClientCerts ?? false,
    supportsConnectGet: features.supportsConnectGet ?? true,
    supportsMessageReceiveLimit: features.supportsMessageReceiveLimit ?? true,
  };
}

function carries(versions: readonly HTTPVersion[], type: StreamType, halfDuplexOverHttp1: boolean): boolean {
  if (versions.some((version) => version !== H1)) return true;
  return type === HALF_DUPLEX ? halfDuplexOverHttp1 : type !== FULL_DUPLEX;
}

function enforce(path: readonly (string | number)[], constraints: readonly Constraint[]): void {
  const broken = constraints.find(([isBroken]) => isBroken);
  if (broken) throw new FeatureError([...path, broken[1]], broken[2]);
}

const NEEDS = {
  certs: "client certificates need TLS.",
  h2: "HTTP/2 needs TLS or supportsH2c.",
  h3: "HTTP/3 needs TLS.",
  grpc: "gRPC needs HTTP/2.",
  duplex: "on HTTP/1.1 alone there is no full duplex, and half duplex needs supportsHalfDuplexBidiOverHttp1.",
} as const;

/** An enum may be written as any number, and one that names nothing cannot be run. An entry's 0 means unset. */
function unknownValues(schema: DescMessage, message: Message): Constraint[] {
  return schema.fields.map((field) => {
    const value = reflect(schema, message).get(field);
    const numbers = isReflectList(value) ? [...value] : [value].filter(Boolean);
    const unknown = numbers.some((number) => field.enum && !field.enum.value[Number(number)]?.number);
    return [unknown, field.jsonName, `${field.jsonName} holds a value that does not exist.`];
  });
}

function featureConstraints(written: Features, support: Support): Constraint[] {
  const { versions, protocols, streamTypes, supportsTls, supportsH2c, supportsHalfDuplexBidiOverHttp1 } = support;
  const grpc = protocols.includes(Protocol.GRPC);
  return [
    ...unknownValues(FeaturesSchema, written),
    [support.supportsTlsClientCerts && !supportsTls, "supportsTlsClientCerts", NEEDS.certs],
    [written.supportsH2c === true && !versions.includes(H2), "supportsH2c", "h2c needs HTTP/2 among the versions."],
    [versions.includes(H3) && !supportsTls, "versions", NEEDS.h3],
    [versions.includes(H2) && !supportsTls && !supportsH2c, "versions", NEEDS.h2],
    [grpc && !support.supportsTrailers, "protocols", "gRPC needs supportsTrailers."],
    [grpc && !versions.includes(H2), "protocols", NEEDS.grpc],
    [
      streamTypes.some((type) => !carries(versions, type, supportsHalfDuplexBidiOverHttp1)),
      "streamTypes",
      NEEDS.duplex,
    ],
  ];
}

function entryConstraints(entry: ConfigCase, support: Support): Constraint[] {
  const versions = entry.version ? [entry.version] : support.versions;
  const noTls = !(entry.useTls ?? support.supportsTls);
  return [
    ...unknownValues(ConfigCaseSchema, entry),
    [entry.version === H2 && noTls && !support.supportsH2c, "version", NEEDS.h2],
    [entry.version === H3 && noTls, "version", NEEDS.h3],
    [entry.protocol === Protocol.GRPC && !versions.includes(H2), "protocol", NEEDS.grpc],
    [!carries(versions, entry.streamType, support.supportsHalfDuplexBidiOverHttp1), "streamType", NEEDS.duplex],
    [entry.useTlsClientCerts === true && noTls, "useTlsClientCerts", NEEDS.certs],
  ];
}

/** Every possible setting that an entry stands for. */
function select(entry: ConfigCase, support: Support): ConfigSetting[] {
  const values = <Value>(given: Value, supported: Value[]): Value[] => (given ? [given] : supported);
  const flags = (given: boolean | undefined, supported: boolean): boolean[] => {
    if (given !== undefined) return [given];
    return supported ? [false, true] : [false];
  };
  const axes: { [Key in keyof ConfigSetting]: ConfigSetting[Key][] } = {
    version: values(entry.version, support.versions),
    protocol: values(entry.protocol, support.protocols),
    codec: values(entry.codec, support.codecs),
    compression: values(entry.compression, support.compressions),
    streamType: values(entry.streamType, support.streamTypes),
    tls: flags(entry.useTls, support.supportsTls),
    clientCerts: flags(entry.useTlsClientCerts, support.supportsTlsClientCerts),
    get: flags(undefined, support.supportsConnectGet),
    limit: flags(entry.useMessageReceiveLimit, support.supportsMessageReceiveLimit),
  };
  const product = Object.entries(axes).reduce<object[]>(
    (partials, [axis, choices]) =>
      partials.flatMap((partial) => choices.map((choice) => ({ ...partial, [axis]: choice }))),
    [{}],
  );
  return (product as ConfigSetting[]).filter((setting) => isPossible(setting, support));
}

function isPossible(
  { version, protocol, codec, streamType, tls, clientCerts, get }: ConfigSetting,
  support: Support,
): boolean {
  if (!tls && (clientCerts || version === H3 || (version === H2 && !support.supportsH2c))) return false;
  if (protocol === Protocol.GRPC && version !== H2) return false;
  if (get && protocol !== Protocol.CONNECT) return false;
  return codec !== Codec.TEXT && carries([version], streamType, support.supportsHalfDuplexBidiOverHttp1);
}
