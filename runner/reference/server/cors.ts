// CORS is wide open: a page on any origin may call, send any header and read any header.
import { type Fields, firstValue } from "../../wire/fields.js";
import type { RequestHead } from "./exchange.js";

export function isPreflight({ verb, fields }: RequestHead): boolean {
  return verb === "OPTIONS" && fields.has("access-control-request-method");
}

export function preflightFields({ fields }: RequestHead): Fields {
  return new Map([
    ["access-control-allow-methods", ["GET, POST"]],
    ["access-control-allow-headers", fields.get("access-control-request-headers") ?? []],
    ["access-control-max-age", ["7200"]],
  ]);
}

export function withCors(response: Fields, request: RequestHead): Fields {
  const origin = firstValue(request.fields, "origin");
  if (origin === undefined) return response;
  return new Map([
    ["access-control-allow-origin", [origin]],
    ["access-control-allow-credentials", ["true"]],
    // A browser takes the wildcard literally when the request has credentials.
    ["access-control-expose-headers", [["*", ...response.keys()].join(", ")]],
    ["vary", ["origin"]],
    ...response,
  ]);
}
