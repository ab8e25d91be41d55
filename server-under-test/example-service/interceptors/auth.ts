import { getOption } from "@bufbuild/protobuf";
import { Code, ConnectError, type ContextKey, createContextKey, type Interceptor } from "@connectrpc/connect";
import { policy } from "../gen/shop/v1/policy_pb.js";
import { MissingScopesSchema } from "../gen/shop/v1/shop_pb.js";

export interface Caller {
  user: string;
  scopes: string[];
}

const ANONYMOUS: Caller = { user: "", scopes: [] };

/** Stands in for an identity provider. */
const CALLERS = new Map<string, Caller>([
  ["buyer-example-token", { user: "buyer", scopes: ["orders:read", "orders:write"] }],
  ["viewer-example-token", { user: "viewer", scopes: ["orders:read"] }],
  ["admin-example-token", { user: "admin", scopes: ["orders:read", "orders:write", "orders:admin", "stock:write"] }],
]);

export const callerKey: ContextKey<Caller> = createContextKey(ANONYMOUS);

/** Checks the token, and the scopes that the method declares in the schema. */
export const auth: Interceptor = (next) => async (request) => {
  const { public: isPublic, scopes } = getOption(request.method, policy);
  const authorization = request.header.get("authorization");
  if (authorization === null && !isPublic) throw unauthenticated("a bearer token is required");
  const caller = authorization === null ? ANONYMOUS : CALLERS.get(/^bearer (.+)$/i.exec(authorization)?.[1] ?? "");
  if (caller === undefined) throw unauthenticated("the token is not valid");
  requireScopes(caller, scopes);
  request.contextValues.set(callerKey, caller);
  return next(request);
};

export function requireScopes(caller: Caller, required: string[]): void {
  const scopes = required.filter((scope) => !caller.scopes.includes(scope));
  if (scopes.length === 0) return;
  const details = [{ desc: MissingScopesSchema, value: { scopes } }];
  throw new ConnectError(`the token lacks ${scopes.join(", ")}`, Code.PermissionDenied, undefined, details);
}

function unauthenticated(message: string): ConnectError {
  return new ConnectError(message, Code.Unauthenticated, { "www-authenticate": "Bearer" });
}
