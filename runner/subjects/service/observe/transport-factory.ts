import type { ConnectRouter, ConnectRouterOptions, Interceptor, Transport } from "@connectrpc/connect";
import type { ConnectTransportOptions } from "@connectrpc/connect-node";

/** A connect-es service, and the way in which its callers are set up. */
export interface Service {
  /** Called afresh for every transport, so state that it creates is never shared between them. */
  routes: (router: ConnectRouter) => void;
  /** The server's interceptors, outermost first. */
  interceptors?: Interceptor[];
  /** The client's interceptors, outermost first. */
  clientInterceptors?: Interceptor[];
  /** Further options of the server, such as `readMaxBytes`. */
  routerOptions?: Omit<ConnectRouterOptions, "interceptors">;
  /** Further options of the client, such as `useBinaryFormat: false` for JSON. */
  transportOptions?: Omit<ConnectTransportOptions, "baseUrl" | "httpVersion" | "nodeOptions" | "interceptors">;
}

/** One transport to one server, for the length of one scenario. */
export interface TransportSession<Context = unknown> {
  transport: Transport;
  /** Handed to the scenario as it is. */
  context?: Context;
  close?: () => unknown;
  /**
   * `true`: the server runs `journalInterceptor`, so a call with no journal never reached its handler. `false`: it does
   * not, and calls carry no header for it. Unset: as `true` if any call of the scenario got a journal.
   */
  journal?: boolean;
  /** `false` where bidirectional streams cannot work. A scenario that opens one is skipped there. */
  bidi?: boolean;
}

export type TransportFactory<Context = unknown> = (
  service: Service,
) => TransportSession<Context> | Promise<TransportSession<Context>>;
