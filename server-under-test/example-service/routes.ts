// The example service as a routes module: what `transportParityTest` and `rpc-parity.yaml` take.
import { type ConnectRouter, createClient, createRouterTransport, type Interceptor } from "@connectrpc/connect";
import { createValidateInterceptor } from "@connectrpc/validate";
import { ShopService } from "./gen/shop/v1/shop_pb.js";
import { createHandlers } from "./handlers.js";
import { auth } from "./interceptors/auth.js";
import { errorMapping } from "./interceptors/error-mapping.js";
import { retry } from "./interceptors/retry.js";
import { clientTelemetry, serverTelemetry } from "./interceptors/telemetry.js";
import { timeout } from "./interceptors/timeout.js";
import { trail } from "./interceptors/trail.js";

export const validation: Interceptor = createValidateInterceptor();

export const interceptors: Interceptor[] = [
  serverTelemetry,
  trail("server-outer"),
  errorMapping,
  auth,
  validation,
  timeout,
  trail("server-inner"),
];

export const clientInterceptors: Interceptor[] = [trail("client-outer"), retry, clientTelemetry, trail("client-inner")];

/** Each call opens a new shop, with the same stock and orders to start from. */
export function routes(router: ConnectRouter): void {
  const handlers = createHandlers(() => self);
  const register = (target: ConnectRouter): void => void target.service(ShopService, handlers);
  const self = createClient(
    ShopService,
    createRouterTransport(register, { router: { interceptors }, transport: { interceptors: clientInterceptors } }),
  );
  register(router);
}
