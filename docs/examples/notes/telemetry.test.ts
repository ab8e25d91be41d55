import "rpc-parity/telemetry";
import { createClient, type Interceptor } from "@connectrpc/connect";
import { metrics, trace } from "@opentelemetry/api";
import { transportParityTest } from "rpc-parity/testing";
import { NoteService } from "./gen/notes/v1/notes_pb.js";
import { routes } from "./routes.js";

const calls = metrics.getMeter("notes").createCounter("notes.calls");

const instrument: Interceptor = (next) => (request) => {
  calls.add(1, { method: request.method.name });
  return trace
    .getTracer("notes")
    .startActiveSpan(request.method.name, (span) => next(request).finally(() => span.end()));
};

transportParityTest("a refused note is traced and counted", {
  routes,
  interceptors: [instrument],
  telemetry: true,
  scenario: async ({ transport }) => {
    const client = createClient(NoteService, transport);
    await client.addNote({ text: "" }).catch(() => {});
  },
});
