import { createRouterTransport } from "@connectrpc/connect";
import { journalInterceptor, type TransportFactory } from "rpc-parity/parity";

export const transports: Record<string, TransportFactory> = {
  "in-process-json": ({ routes, interceptors = [] }) => ({
    transport: createRouterTransport(routes, {
      router: { interceptors: [...interceptors, journalInterceptor] },
      transport: { useBinaryFormat: false },
    }),
  }),
};
