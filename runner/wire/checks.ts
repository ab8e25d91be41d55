// Every rule that the reference sides hold the other side to. docs/wire-checks.md lists the same ids.
import { Level } from "../gen/rpcparity/v1/wire_pb.js";

interface Check {
  readonly level: Level;
  /** connectconformance lets it pass. */
  readonly beyondCompat: boolean;
  readonly rule: string;
}

const must = (rule: string): Check => ({ level: Level.MUST, beyondCompat: false, rule });
const should = (rule: string): Check => ({ level: Level.SHOULD, beyondCompat: false, rule });
/** connectconformance demands it, though no specification does. */
const compatOnly = (rule: string): Check => ({ level: Level.PARITY, beyondCompat: false, rule });
const beyond = (check: Check): Check => ({ ...check, beyondCompat: true });

const CONTRACT = "Program contract";
const GRPC = "gRPC over HTTP2";
const WEB = "gRPC-Web protocol";
const CONNECT = "Connect protocol";
const ERROR = `${CONNECT}, Error and EndStreamResponse`;
const GET = `${CONNECT}, Unary-Get-Request`;
const FRAMING = `${GRPC}, Length-Prefixed-Message; ${CONNECT}, Enveloped-Message`;
const METADATA = `${GRPC}, Custom-Metadata; ${CONNECT}, Binary-Metadata`;

const REQUEST_CHECKS = {
  "request-repeated": must(`${CONTRACT}: a client makes each call once, with no retry`),
  "request-expectations": must(`${CONTRACT}: a client sends every request header that it is given, unchanged`),
  "request-duplicate": must("RFC 9110, 5.3: a field that is not a list occurs at most once"),
  "request-http-version": must(`${CONTRACT}: a client uses the HTTP version that it is asked for`),
  "request-method": must(`${CONTRACT}: a client uses GET when it is asked to, and POST otherwise`),
  "request-protocol": must(`${CONTRACT}: a client uses the protocol that it is asked for`),
  "request-codec": must(`${CONTRACT}: a client names exactly the codec that it is asked for`),
  "request-compression": must(`${CONTRACT}: a client declares the compression that it is asked for`),
  "request-tls": must(`${CONTRACT}: a client uses TLS exactly when it is given a server certificate`),
  "request-client-cert": must(`${CONTRACT}: a client presents the certificate that it is given, and no other`),
  "request-trailers": must(`${GRPC}, Requests; ${CONNECT}, Outline: a request has no trailers`),
  "grpc-te": must(`${GRPC}, Requests: a request carries "te: trailers"`),
  "grpc-user-agent": beyond(should(`${GRPC}, User Agents: clients are recommended to send a user agent`)),
  "timeout-syntax": must(`${GRPC}, Timeout: up to 8 digits and a unit; ${CONNECT}, Timeout: up to 10 digits`),
  "accept-encoding-syntax": beyond(
    should(`${CONNECT}, Accept-Encoding; ${GRPC}, Message-Accept-Encoding: a list of names, without weights`),
  ),
  "connect-version-missing": beyond(
    should(`${CONNECT}, Unary-Request: clients should send connect-protocol-version, or connect=v1 with GET`),
  ),
  "connect-version-value": beyond(must(`${CONNECT}, Connect-Protocol-Version: the version is 1, or v1 with GET`)),
  "connect-get-body": must(`${GET}: a GET request has no body and no content type`),
  "connect-get-uncompressed": compatOnly("connectconformance: a GET is compressed when a compression is asked for"),
  "connect-get-order": should(`${GET}: clients should order connect, base64, compression, encoding, message`),
  "connect-get-base64": beyond(must(`${GET}: a binary message must be sent as URL-safe base64, with base64=1`)),
} as const;

const RESPONSE_CHECKS = {
  "connect-json-syntax": must(`${ERROR}: each is a JSON object in UTF-8`),
  "connect-json-duplicate-key": should("RFC 8259, 4: the names within an object should be unique"),
  "connect-json-unknown-key": should(`${ERROR}: they hold only code, message and details, or error and metadata`),
  "connect-error-empty": compatOnly("connectconformance: an application/json error has a body"),
  "connect-error-code": must(`${ERROR}: an error has a code, which is one of the 16 names`),
  "connect-error-shape": must(`${ERROR}: an error is an object, its message a string and its details an array`),
  "connect-error-http-status": beyond(should(`${CONNECT}, Unary-Response: the HTTP status should match the code`)),
  "connect-error-content-type": beyond(must(`${CONNECT}, Unary-Response: an error must be application/json`)),
  "connect-detail-type": must(`${ERROR}: a detail is an object whose type is a fully-qualified message name`),
  "connect-detail-value": must(`${ERROR}: the value of a detail is unpadded base64`),
  "connect-detail-debug": should(`${ERROR}: debug is the same detail, serialised to JSON`),
  "connect-detail-debug-type": compatOnly("connectconformance: only a detail of a type that it knows has debug"),
  "connect-detail-unknown-key": compatOnly("connectconformance: a detail holds only type, value and debug"),
  "connect-end-metadata": must(`${ERROR}: metadata maps header names to arrays of header values`),
  "connect-stream-http-status": beyond(must(`${CONNECT}, Streaming-Response: the HTTP status is always 200`)),
  "grpc-web-trailer-syntax": must(`${WEB}, Message framing: trailers are "name: value" lines, each ended by CRLF`),
  "grpc-web-trailer-case": must(`${WEB}, HTTP wire protocols: trailer names are lower-case`),
  "grpc-status-count": must(`${GRPC}, Responses: the trailers hold one grpc-status, even on success`),
  "grpc-status-value": must(`${GRPC}, Responses: grpc-status is a decimal status code, 0 to 16`),
  "grpc-status-form": beyond(must(`${GRPC}, Responses: grpc-status is digits alone, without leading zeros`)),
  "grpc-message-count": must(`${GRPC}, Responses: the trailers hold at most one grpc-message`),
  "grpc-message-encoding": must(`${GRPC}, Responses: grpc-message percent-encodes % and all but printable ASCII`),
  "grpc-message-on-success": should(`${GRPC}, Responses: grpc-message describes an error`),
  "grpc-details-syntax": must(`${GRPC}, Responses: grpc-status-details-bin is one google.rpc.Status`),
  "grpc-details-code": must(`${GRPC}, Responses: status details come only with an error, and have its code`),
  "grpc-details-message": should("google.rpc.Status: its message is the message of the call's status"),
  "grpc-trailers-only-end": beyond(must(`${GRPC}, Responses: the HEADERS frame with the status ends the stream`)),
  "response-trailers": must(`${CONNECT}, Summary; ${WEB}, Message framing: only gRPC uses HTTP trailers`),
  "response-content-type": beyond(
    must(`${CONNECT}, Unary-Response; ${GRPC}, Responses: a response has the request's protocol and codec`),
  ),
  "response-encoding": beyond(
    must(`${CONNECT}, Unary-Response: servers must use an encoding that the client supports`),
  ),
  "response-end": beyond(
    must(`${CONNECT}, Streaming-Response; ${WEB}, Message framing: one end frame comes, and it comes last`),
  ),
  "upload-stranded": must(
    "RFC 9113, 5.2.2 and 8.1: a server that answers before the upload has ended reads on or resets the stream",
  ),
  "response-count": beyond(must("gRPC core concepts: a successful unary or client-streaming call has one reply")),
  "binary-base64": must(`${METADATA}: the value under a -bin name is standard base64`),
  "binary-joined": compatOnly("connectconformance: values under a -bin name are not joined by commas"),
  "binary-padding": should(`${METADATA}: implementations should emit base64 without padding`),
} as const;

const BODY_CHECKS = {
  "envelope-cut": beyond(must(`${FRAMING}: a body is a sequence of whole messages`)),
  "envelope-flags": beyond(must(`${FRAMING}: only defined flags are set, the compressed one only under an encoding`)),
  "message-compression": beyond(must(`${FRAMING}: a compressed message is in the declared encoding, on its own`)),
  "message-codec": beyond(must(`${FRAMING}: a message is the method's type in the declared codec`)),
} as const;

/** Made only where a script asks for them. */
const SCRIPTED_CHECKS = {
  "message-not-compressed": beyond(should(`${CONTRACT}: a program that offers a compression uses it`)),
  "messages-held-back": beyond(should(`${CONTRACT}: each message of a stream is sent when it is ready`)),
  "headers-held-back": beyond(should(`${CONTRACT}: a stream's headers are sent before its first delay`)),
  "cancel-missing": beyond(must(`${GRPC}, Client Cancellation: a client that gives up a call tells the server`)),
  "cancel-code": beyond(should(`${GRPC}, Client Cancellation: a client cancels by RST_STREAM with CANCEL`)),
  "reset-missing": beyond(should(`${GRPC}, Errors: a client that meets an error in a call ends its stream at once`)),
  "half-close-missing": beyond(must(`${GRPC}, Requests: a client ends its stream after its last message`)),
} as const;

export type CheckId = keyof (typeof REQUEST_CHECKS &
  typeof RESPONSE_CHECKS &
  typeof BODY_CHECKS &
  typeof SCRIPTED_CHECKS);

export const CHECKS: Readonly<Record<CheckId, Check>> = {
  ...REQUEST_CHECKS,
  ...RESPONSE_CHECKS,
  ...BODY_CHECKS,
  ...SCRIPTED_CHECKS,
};

/** Parsers read what they can, and tell this about each rule that the input breaks. */
export type Complain = (check: CheckId, message: string) => void;

const MAX_QUOTED = 80;

/** Shows a value from the wire in a message: escaped, and cut short. */
export function quote(value: unknown): string {
  const text = JSON.stringify(value) ?? "nothing";
  return text.length > MAX_QUOTED ? `${text.slice(0, MAX_QUOTED)}...` : text;
}
