import type { Interceptor } from "@connectrpc/connect";

export const TRAIL_HEADER = "x-trail";

/** Signs the request on the way in and the response on the way out, which makes the order of interceptors visible. */
export function trail(name: string): Interceptor {
  return (next) => async (request) => {
    const header = new Headers(request.header);
    header.append(TRAIL_HEADER, name);
    const response = await next({ ...request, header });
    response.header.append(TRAIL_HEADER, name);
    return response;
  };
}
