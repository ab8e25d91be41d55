// Values that the runner and the programs agree on.

export const SERVER_RECEIVE_LIMIT: number = 200 * 1024;
export const CLIENT_RECEIVE_LIMIT: number = 1024 * 1024;

/** Carries the name of the attempt to the server, which keys its journal by it. */
export const ATTEMPT_HEADER = "x-test-case-name";
/** See rpcparity.v1.ReadStall. */
export const REPEAT_HEADER = "x-parity-repeat";
/** See rpcparity.v1.ServerScript. */
export const SERVER_SCRIPT_HEADER = "x-parity-script";
/** Marks a call that may break or block its connection, so that a client program can give it one of its own. */
export const OWN_CONNECTION_HEADER = "x-parity-own-connection";

/** Tell the reference server what the client was asked to send. The first four hold enum numbers. */
export const EXPECT_HEADERS = {
  httpVersion: "x-expect-http-version",
  protocol: "x-expect-protocol",
  codec: "x-expect-codec",
  compression: "x-expect-compression",
  httpMethod: "x-expect-http-method",
  tls: "x-expect-tls",
  clientCert: "x-expect-client-cert",
} as const;

/** The common name in the certificate that clients present. */
export const CLIENT_CERT_NAME = "Conformance Client";

/** The longest delay that a timer takes. A longer one would fire at once. */
export const LONGEST_TIMER_MS: number = 2 ** 31 - 1;
export const MAX_PORT = 65_535;
