import { runClientProgram } from "../../program/client-program.js";
import { runServerProgram } from "../../program/server-program.js";
import { endAsProgram } from "../output/ending.js";

export async function referenceClient(): Promise<void> {
  endAsProgram();
  await runClientProgram((await import("../../reference/client/index.js")).invokeReference);
}

export async function referenceServer(): Promise<void> {
  endAsProgram();
  await runServerProgram((await import("../../reference/server/index.js")).listenReference);
}
