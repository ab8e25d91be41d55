import type { ClientCompatRequest } from "../../../runner/gen/connectrpc/conformance/v1/client_compat_pb.js";

export function authority({ host, port }: ClientCompatRequest): string {
  return host.includes(":") ? `[${host}]:${port}` : `${host}:${port}`;
}

export function usesTls(request: ClientCompatRequest): boolean {
  return request.serverTlsCert.length > 0;
}

export function baseUrl(request: ClientCompatRequest): string {
  return `${usesTls(request) ? "https" : "http"}://${authority(request)}`;
}
