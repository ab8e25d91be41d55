// Finds out whether a server that is already running can be talked to, and if not, why.
import { X509Certificate } from "node:crypto";
import { request } from "node:http";
import { connect as connectHttp2 } from "node:http2";
import type { Socket } from "node:net";
import { type DetailedPeerCertificate, TLSSocket } from "node:tls";
import { create } from "@bufbuild/protobuf";
import { HTTPVersion } from "../../../gen/connectrpc/conformance/v1/config_pb.js";
import {
  type ServerCompatResponse,
  ServerCompatResponseSchema,
} from "../../../gen/connectrpc/conformance/v1/server_compat_pb.js";
import type { ServerLocation } from "../../../plan/implementations/implementation.js";
import { dial, endpointOf } from "../../../process/dial.js";
import { within } from "../../../process/wait.js";

const REACH_LIMIT_MS = 10_000;

/** What the server would have announced had the runner started it, or a message saying why it cannot be used. */
export async function reach(
  location: ServerLocation,
  version: HTTPVersion,
  noTimeLimits = false,
): Promise<ServerCompatResponse | string> {
  const { origin, ca } = location;
  const { host, port } = endpointOf(origin);
  const overHttp2 = version === HTTPVersion.HTTP_VERSION_2;
  const { socket, failure } = dial(origin, [overHttp2 ? "h2" : "http/1.1"], ca);
  const wrongVersion = (cause: string): string =>
    `does not answer in ${overHttp2 ? "HTTP/2" : "HTTP/1.1"} (${cause}); leave that version out with --transport or a feature file`;
  const attempt = async (): Promise<ServerCompatResponse | string> => {
    const failed = await failure;
    if (failed?.code.includes("NO_APPLICATION_PROTOCOL")) return wrongVersion(failed.code);
    if (failed) {
      const hint = /CERT|SIGNATURE/.test(failed.code) && !ca ? "; name its certificate authority with --server-ca" : "";
      return `cannot be reached: ${failed.text}${hint}`;
    }
    const pemCert =
      socket instanceof TLSSocket ? Buffer.from(ca ?? rootOf(socket.getPeerCertificate(true))) : undefined;
    const greeting = overHttp2 ? greetHttp2(origin, socket) : greetHttp1(host, port, socket);
    return greeting.then(
      () => create(ServerCompatResponseSchema, { host, port, pemCert }),
      (error: Error) => wrongVersion(error.message),
    );
  };
  const outcome = await within(noTimeLimits ? Number.POSITIVE_INFINITY : REACH_LIMIT_MS, attempt());
  socket.destroy();
  if (typeof outcome === "object") return outcome;
  return `the server at ${origin} ${outcome ?? `did not answer within ${REACH_LIMIT_MS / 1000} s`}`;
}

function greetHttp2(origin: string, socket: Socket): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const session = connectHttp2(origin, { createConnection: () => socket });
    session.on("remoteSettings", resolve).on("error", reject);
    session.on("close", () => reject(new Error("it closed the connection")));
  });
}

function greetHttp1(host: string, port: number, socket: Socket): Promise<unknown> {
  return new Promise((resolve, reject) => {
    request({ host, port, method: "OPTIONS", createConnection: () => socket }, resolve)
      .on("error", reject)
      .end();
  });
}

/** A client program is given one trust root, so it gets the one that this chain was verified against. */
function rootOf(certificate: DetailedPeerCertificate): string {
  const issuer = certificate.issuerCertificate;
  return issuer && issuer !== certificate ? rootOf(issuer) : new X509Certificate(certificate.raw).toString();
}
