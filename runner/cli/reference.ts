import { runClientProgram } from "../kit/client-program.js";
import { runServerProgram } from "../kit/server-program.js";

export async function referenceClient(): Promise<void> {
  await runClientProgram((await import("../reference/client/index.js")).invokeReference);
}

export async function referenceServer(): Promise<void> {
  await runServerProgram((await import("../reference/server/index.js")).listenReference);
}
