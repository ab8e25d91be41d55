import { runBrowserClient } from "../shared/typescript/browser-host.js";

// `text` is the SDK's default. `binary` is for servers that lack `application/grpc-web-text`.
const format = process.env.RPC_PARITY_GRPC_WEB_FORMAT || "text";
if (format !== "text" && format !== "binary") {
  throw new Error(`RPC_PARITY_GRPC_WEB_FORMAT is ${JSON.stringify(format)}; use text or binary`);
}

await runBrowserClient(new URL("grpc-web.page.js", import.meta.url), { format });
