import { createServer } from "node:http";
import { connectNodeAdapter } from "@connectrpc/connect-node";
import { routes } from "./routes.js";

createServer(connectNodeAdapter({ routes })).listen(Number(process.env.PORT), "127.0.0.1");
