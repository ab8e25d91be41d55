// Stands in for your service, on a schema that comes with rpc-parity. Export your own routes and interceptors here.
import { Code, ConnectError, type ConnectRouter, type Interceptor } from "@connectrpc/connect";
import { ConformanceService } from "rpc-parity/kit";

export { ConformanceService };

export const interceptors: Interceptor[] = [];

export function routes(router: ConnectRouter): void {
  router.service(ConformanceService, {
    unary: ({ requestData }, context) => {
      if (requestData.length === 0) throw new ConnectError("there is nothing to echo", Code.InvalidArgument);
      context.responseTrailer.set("x-echoed-bytes", String(requestData.length));
      return { payload: { data: requestData } };
    },
  });
}
