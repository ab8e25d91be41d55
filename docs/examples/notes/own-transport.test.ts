import { createClient, createRouterTransport } from "@connectrpc/connect";
import { builtInTransports, journalInterceptor, type TransportFactory, transportParityTest } from "rpc-parity/testing";
import { NoteService } from "./gen/notes/v1/notes_pb.js";
import { routes } from "./routes.js";

const inProcessJson: TransportFactory = ({ routes, interceptors = [] }) => ({
  transport: createRouterTransport(routes, {
    router: { interceptors: [...interceptors, journalInterceptor] },
    transport: { useBinaryFormat: false },
  }),
});

transportParityTest("notes are listed", {
  routes,
  transports: { ...builtInTransports, "in-process-json": inProcessJson },
  scenario: async ({ transport }) => {
    for await (const _note of createClient(NoteService, transport).listNotes({}));
  },
});
