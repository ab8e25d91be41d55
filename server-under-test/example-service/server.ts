// The example as an ordinary server: `node --import tsx server.ts PORT`. It serves Connect, gRPC and gRPC-Web, over
// HTTP/1.1 and cleartext HTTP/2 on the one port, while RepeatOrder calls the same handlers in-process.
import * as http from "node:http";
import * as http2 from "node:http2";
import { createServer } from "node:net";
import { connectNodeAdapter } from "@connectrpc/connect-node";
import { startExporting } from "./exporting.js";
import { interceptors, routes } from "./routes.js";

const HTTP2_PREFACE = "PRI";

const port = Number(process.argv[2]);
if (!Number.isInteger(port) || port < 0 || port > 65535) {
  console.error("usage: server.ts PORT");
  process.exit(2);
}

const flush = process.env.OTEL_EXPORTER_OTLP_ENDPOINT ? startExporting() : undefined;
process.once("SIGTERM", () => void Promise.resolve(flush?.()).finally(() => process.exit()));

const handler = connectNodeAdapter({
  routes,
  interceptors,
  fallback: (request, response) => {
    response.statusCode = request.url === "/healthz" ? 200 : 404;
    response.end();
  },
});
const [http1Server, http2Server] = [http.createServer(handler), http2.createServer(handler)];

// Without TLS nothing negotiates the version, so the first bytes decide.
const server = createServer({ noDelay: true }, (socket) => {
  socket.on("error", () => socket.destroy());
  socket.on("readable", function route() {
    const start: Buffer | null = socket.read(HTTP2_PREFACE.length);
    if (start === null) return;
    socket.off("readable", route).unshift(start);
    (start.toString() === HTTP2_PREFACE ? http2Server : http1Server).emit("connection", socket);
  });
});
server.listen(port, "127.0.0.1", () => console.log(`listening on ${JSON.stringify(server.address())}`));
