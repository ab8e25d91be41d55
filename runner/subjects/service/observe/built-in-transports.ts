import { once } from "node:events";
import * as http from "node:http";
import * as http2 from "node:http2";
import type { AddressInfo, Socket } from "node:net";
import { type ConnectRouter, type ConnectRouterOptions, createRouterTransport } from "@connectrpc/connect";
import { connectNodeAdapter } from "@connectrpc/connect-node";
import { journalInterceptor } from "./journal.js";
import { connectTo, NETWORK_TRANSPORTS, type NetworkTransportName } from "./network-client.js";
import type { Service, TransportFactory, TransportSession } from "./transport-factory.js";

export type BuiltInTransportName = "in-process" | NetworkTransportName;

/** Each gives a fresh server for the service, with a journal, and a client for it. */
export const builtInTransports: Readonly<Record<BuiltInTransportName, TransportFactory<never>>> = {
  "in-process": inProcess,
  "connect-h1": (service) => overLoopback("connect-h1", service),
  "connect-h2": (service) => overLoopback("connect-h2", service),
  "grpc-h2": (service) => overLoopback("grpc-h2", service),
  "grpc-web-h1": (service) => overLoopback("grpc-web-h1", service),
  "grpc-web-h2": (service) => overLoopback("grpc-web-h2", service),
};

function inProcess(service: Service): TransportSession<never> {
  const transport = createRouterTransport(journaledRoutes(service), {
    router: routerOptions(service),
    transport: { ...service.transportOptions, interceptors: service.clientInterceptors ?? [] },
  });
  return { transport, journal: true };
}

async function overLoopback(name: NetworkTransportName, service: Service): Promise<TransportSession<never>> {
  const handler = connectNodeAdapter({ ...routerOptions(service), routes: journaledRoutes(service) });
  const server =
    NETWORK_TRANSPORTS[name].httpVersion === "2" ? http2.createServer(handler) : http.createServer(handler);
  const sockets = new Set<Socket>();
  server.on("connection", (socket: Socket) => sockets.add(socket));
  await once(server.listen(0, "127.0.0.1"), "listening");

  const client = connectTo(name, `http://127.0.0.1:${(server.address() as AddressInfo).port}`, service);
  const close = async (): Promise<void> => {
    client.close?.();
    const closed = server[Symbol.asyncDispose]();
    for (const socket of sockets) socket.destroy();
    await closed;
  };
  return { transport: client.transport, bidi: client.bidi, journal: true, close };
}

function routerOptions(service: Service): ConnectRouterOptions {
  return { ...service.routerOptions, interceptors: [...(service.interceptors ?? []), journalInterceptor] };
}

/** Interceptors given to one route replace the router's, and would take the journal with them. */
function journaledRoutes({ routes }: Service): Service["routes"] {
  const keepJournal = <T extends ConnectRouterOptions | undefined>(options: T): T =>
    options?.interceptors ? { ...options, interceptors: [...options.interceptors, journalInterceptor] } : options;
  return (inner) => {
    const router: ConnectRouter = {
      handlers: inner.handlers,
      service(service, implementation, options): ConnectRouter {
        inner.service(service, implementation, keepJournal(options));
        return router;
      },
      rpc(method, implementation, options): ConnectRouter {
        inner.rpc(method, implementation, keepJournal(options));
        return router;
      },
    };
    routes(router);
  };
}
