// The frames that programs are sent.
import { create, type DescField, type MessageInitShape, toBinary } from "@bufbuild/protobuf";
import { BinaryWriter, WireType } from "@bufbuild/protobuf/wire";
import type { Credentials } from "../../../contract/certificates.js";
import {
  ATTEMPT_HEADER,
  CLIENT_CERT_NAME,
  CLIENT_RECEIVE_LIMIT,
  EXPECT_HEADERS,
  SERVER_RECEIVE_LIMIT,
} from "../../../contract/constants.js";
import { encodeFrame } from "../../../contract/frames.js";
import { ClientCompatRequestSchema } from "../../../gen/connectrpc/conformance/v1/client_compat_pb.js";
import {
  type ServerCompatRequest,
  ServerCompatRequestSchema,
  type ServerCompatResponse,
} from "../../../gen/connectrpc/conformance/v1/server_compat_pb.js";
import { HeaderSchema, RawHTTPRequestSchema } from "../../../gen/connectrpc/conformance/v1/service_pb.js";
import type { PlannedCall } from "../../../plan/runs/planned-call.js";
import type { PlayOptions } from "../../../session/play-options.js";

type RequestPart = Exclude<MessageInitShape<typeof ClientCompatRequestSchema>, { $typeName: string }>;
type HeaderInit = { name: string; value: string[] };

export interface Keys {
  server?: Credentials;
  client?: Credentials;
}

export function serverRequest({ server, setting }: PlannedCall, keys: Keys, options: PlayOptions): ServerCompatRequest {
  return create(ServerCompatRequestSchema, {
    protocol: setting.protocol,
    httpVersion: setting.version,
    useTls: setting.tls,
    serverCreds: keys.server,
    clientTlsCert: keys.client?.cert,
    messageReceiveLimit: SERVER_RECEIVE_LIMIT,
    keepJournal: server.extensions.has("journal"),
    ...(server.extensions.has("wire") && {
      trace: options.trace,
      briefJournal: options.briefJournals,
      bindHost: options.bind?.host,
      bindPort: options.bind?.port,
    }),
  });
}

/**
 * Encodes the requests for the calls to one server. Protobuf merges concatenated encodings, so the case and
 * the setting are each encoded once, and only the name is encoded per attempt.
 */
export class RequestEncoder {
  private readonly settings = new Map<string, Uint8Array>();

  constructor(
    private readonly address: ServerCompatResponse | undefined,
    private readonly keys: Keys,
    private readonly options: PlayOptions,
  ) {}

  frame(call: PlannedCall, attempt: string): Buffer {
    const { request, encodedRequest } = call.case;
    const { useGetHttpMethod, rawRequest, clientScript, messageReceiveLimit, serverTlsCert } = request;
    const written = [useGetHttpMethod, !rawRequest, !clientScript, messageReceiveLimit, serverTlsCert.length];
    const key = [call.setting.codec, call.setting.compression, ...written].join();
    const setting = this.settings.getOrInsertComputed(key, () => this.encodeSetting(call));
    return encodeFrame(encodedRequest, encodeName(attempt, rawRequest !== undefined), setting);
  }

  private encodeSetting(call: PlannedCall): Uint8Array {
    const { setting, client, server } = call;
    const { address } = this;
    const { messageReceiveLimit, serverTlsCert } = call.case.request;
    const part: RequestPart = {
      httpVersion: setting.version,
      protocol: setting.protocol,
      codec: setting.codec,
      compression: setting.compression,
      messageReceiveLimit: messageReceiveLimit || CLIENT_RECEIVE_LIMIT,
      trace: this.options.trace && client.extensions.has("wire"),
      ...(address
        ? {
            host: address.host || "127.0.0.1",
            port: address.port,
            serverTlsCert: setting.tls && serverTlsCert.length === 0 ? address.pemCert : undefined,
            clientTlsCreds: this.keys.client,
          }
        : { inProcess: { serverReceiveLimit: SERVER_RECEIVE_LIMIT } }),
    };
    // A request that the case itself shapes is not the client's doing, so the server is not asked to check it.
    const checked = server.extensions.has("wire") && !call.case.needs.client.includes("wire");
    return encode(call, part, checked ? expectHeaders(call) : []);
  }
}

/** The name itself, with percent escapes for whatever a header cannot carry unchanged. */
export function attemptHeaderValue(attempt: string): string {
  return attempt.replace(/[^ -~]+|^ | $/g, (text) => Buffer.from(text).toString("hex").replace(/../g, "%$&"));
}

const nameWriter = new BinaryWriter();

/** What `encode` gives for a name and its header. It is made for every call, and this way takes a fifth of the time. */
function encodeName(attempt: string, raw: boolean): Uint8Array {
  const open = ({ number }: DescField): BinaryWriter => nameWriter.tag(number, WireType.LengthDelimited);
  const addHeader = (list: DescField): void => {
    open(list).fork();
    open(HeaderSchema.field.name).string(ATTEMPT_HEADER);
    open(HeaderSchema.field.value).string(attemptHeaderValue(attempt)).join();
  };
  const { testName, requestHeaders, rawRequest } = ClientCompatRequestSchema.field;
  open(testName).string(attempt);
  addHeader(requestHeaders);
  if (raw) {
    open(rawRequest).fork();
    addHeader(RawHTTPRequestSchema.field.headers);
    nameWriter.join();
  }
  return nameWriter.finish();
}

function encode(call: PlannedCall, part: RequestPart, headers: HeaderInit[]): Uint8Array {
  const rawRequest = call.case.request.rawRequest && { headers };
  return toBinary(
    ClientCompatRequestSchema,
    create(ClientCompatRequestSchema, { ...part, requestHeaders: headers, rawRequest }),
  );
}

function expectHeaders({ setting, case: { request } }: PlannedCall): HeaderInit[] {
  const expected = {
    [EXPECT_HEADERS.httpVersion]: setting.version,
    [EXPECT_HEADERS.httpMethod]: request.useGetHttpMethod ? "GET" : "POST",
    [EXPECT_HEADERS.protocol]: setting.protocol,
    [EXPECT_HEADERS.codec]: setting.codec,
    [EXPECT_HEADERS.compression]: setting.compression,
    [EXPECT_HEADERS.tls]: setting.tls,
    ...(setting.clientCerts && { [EXPECT_HEADERS.clientCert]: CLIENT_CERT_NAME }),
  };
  return Object.entries(expected).map(([name, value]) => ({ name, value: [String(value)] }));
}
