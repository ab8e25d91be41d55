import { runBrowserClient } from "../shared/typescript/browser-host.js";

await runBrowserClient(new URL("connect-web.page.js", import.meta.url));
