import { before, CLIENT, type Fault, inArea, SERVER, WIRE } from "./fault.js";

export const TLS: Fault[] = inArea("TLS", [
  {
    side: "server",
    name: "never asks for a client certificate",
    patches: [[`${SERVER}/index.ts`, "requestCert: true", "requestCert: false"]],
    finding: { case: "Client Certificate Checks/none/*", path: "error" },
    features: "tls",
  },
  {
    side: "server",
    name: "accepts any client certificate",
    patches: [
      [`${SERVER}/index.ts`, "rejectUnauthorized: true", "rejectUnauthorized: false"],
      before(
        `${SERVER}/index.ts`,
        "const close = closerOf(server);",
        'if (tls?.ca) server.on("secureConnection", (socket) => socket.getPeerCertificate().raw || socket.destroy());',
      ),
    ],
    finding: { case: "Client Certificate Checks/wrong/*", path: "error" },
    features: "tls",
  },
  {
    side: "client",
    name: "never verifies the server's certificate",
    patches: [[`${CLIENT}/http2-pool.ts`, "ALPNProtocols:", "rejectUnauthorized: false, ALPNProtocols:"]],
    finding: { case: "Server Certificate Checks/**", path: "error" },
    features: "tls",
  },
  {
    side: "client",
    name: "presents no certificate",
    patches: [[`${CLIENT}/origin.ts`, "return request.clientTlsCreds", "return undefined"]],
    finding: { case: "TLS Client Certs/**", path: "error" },
    features: "tls",
  },
]);

export const HTTP2: Fault[] = inArea("HTTP/2", [
  {
    side: "client",
    name: "maps REFUSED_STREAM to internal",
    patches: [[`${WIRE}/status.ts`, "7: Code.UNAVAILABLE,", ""]],
    finding: { case: "Broken Responses/**/refused-stream", path: "error.code" },
  },
  {
    side: "client",
    name: "maps ENHANCE_YOUR_CALM to internal",
    patches: [[`${WIRE}/status.ts`, "11: Code.RESOURCE_EXHAUSTED,", ""]],
    finding: { case: "Broken Responses/**/enhance-your-calm", path: "error.code" },
  },
  {
    side: "client",
    name: "gives up its calls at a graceful GOAWAY",
    patches: [[`${CLIENT}/http2-pool.ts`, '"goaway", () => this.retire()', '"goaway", () => this.session.destroy()']],
    finding: { case: "Broken Responses/**/graceful-goaway", path: "error" },
  },
  {
    side: "client",
    name: "reports a lost connection as internal",
    patches: [[`${CLIENT}/http2.ts`, "lost ? connectionFailure(connection.error)", "lost ? statusOfReset(2)"]],
    finding: { case: "Broken Responses/**/lost-connection", path: "error.code" },
  },
  {
    side: "client",
    name: "omits te: trailers",
    patches: [[`${CLIENT}/plan.ts`, 'set("te", "trailers");', ";"]],
    finding: { case: "Basic/**", path: "wire.grpc-te" },
  },
]);

export const ACROSS_TRANSPORTS: Fault[] = inArea("Across transports", [
  {
    side: "server",
    name: "adds a header on gRPC-Web alone",
    patches: [
      before(
        `${SERVER}/responder.ts`,
        "if (compressor) fields.set(",
        'if (dialect === GRPC_WEB) fields.set("x-served-by", ["web"]);',
      ),
    ],
    finding: { case: "Basic/**", path: "headers.x-served-by" },
  },
  {
    side: "server",
    name: "refuses a long request header on gRPC alone",
    patches: [
      before(
        `${SERVER}/incoming-request.ts`,
        "if (!isKnownCompression(compression))",
        'if (this.declared.type?.dialect.protocol === 2 && [...this.exchange.request.fields.values()].join().length > 16384) return new CallFailure(Code.RESOURCE_EXHAUSTED, "too long");',
      ),
    ],
    finding: { case: "Metadata Values/**/20-kB-request-header", path: "error.code" },
  },
  {
    side: "client",
    name: "drops an empty text trailer on gRPC-Web alone",
    patches: [
      before(
        `${WIRE}/protocols/grpc-web/end-frame.ts`,
        "addField(trailers, name, value);",
        'if (value === "" && !name.endsWith("-bin")) return;',
      ),
    ],
    finding: { case: "Metadata Values/**/empty", path: "trailers" },
  },
]);

export const THE_RUN: Fault[] = inArea("The run itself", [
  {
    side: "server",
    name: "crashes when it is told to stop",
    patches: [
      before(
        "runner/program/server-program.ts",
        "const sink:",
        'process.on("SIGTERM", () => { throw new Error("planted"); });',
      ),
    ],
    finding: { path: "was asked to stop, and exited with code 1" },
  },
  {
    side: "client",
    name: "exits with status 0 before its last call",
    patches: [before("runner/program/client-program.ts", "if (++started %", "if (started === 200) break;")],
    finding: { path: "exited with code 0" },
  },
]);
