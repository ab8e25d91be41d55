// Opens a connection to a server that the runner was given the address of.
import { once } from "node:events";
import { connect as connectTcp, isIP, type Socket } from "node:net";
import { connect as connectTls } from "node:tls";

interface Dialling {
  socket: Socket;
  /** Why there is no connection, if there is none. For https that takes in the certificate. */
  failure: Promise<{ code: string; text: string } | undefined>;
}

/** Node ends some certificate errors with a flag of its own, which is not one that our users can pass. */
const NODE_ADVICE = /; if the root CA is installed locally.*/s;

export function endpointOf(url: string): { host: string; port: number; secure: boolean } {
  const { protocol, hostname, port } = new URL(url);
  const secure = protocol === "https:";
  return { host: hostname.replace(/^\[|\]$/g, ""), port: Number(port) || (secure ? 443 : 80), secure };
}

export function dial(url: string, ALPNProtocols: string[], ca?: string): Dialling {
  const { host, port, secure } = endpointOf(url);
  const socket = secure
    ? connectTls({ host, port, ca, ALPNProtocols, servername: isIP(host) ? undefined : host })
    : connectTcp({ host, port });
  socket.on("error", () => {});
  const failure = once(socket, secure ? "secureConnect" : "connect").then(
    () => undefined,
    // A name with several addresses fails with an AggregateError, which has a code and no message.
    ({ code = "", message }: NodeJS.ErrnoException) => ({
      code,
      text: message.replace(NODE_ADVICE, "").trim() || code,
    }),
  );
  return { socket, failure };
}
