import { type ClientHttp2Stream, constants } from "node:http2";
import { Http2SessionManager } from "@connectrpc/connect-node";

/**
 * connect-node resets a failed call's stream while Node is still parsing the frame that failed it. Node 20 then
 * frees the stream under its own parser, which now and then loses other calls or aborts the process. So the reset
 * waits for the parser to finish, as Node makes one with the code CANCEL do. The call's result is already settled.
 */
export class CrashSafeSessionManager extends Http2SessionManager {
  override async request(...args: Parameters<Http2SessionManager["request"]>): Promise<ClientHttp2Stream> {
    const stream = await super.request(...args);
    const close = stream.close.bind(stream);
    stream.close = (code, callback) => {
      if (code === constants.NGHTTP2_CANCEL) close(code, callback);
      else setImmediate(close, code, callback);
    };
    return stream;
  }
}
