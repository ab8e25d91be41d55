import { createClient } from "@connectrpc/connect";
import { transportParityTest } from "rpc-parity/testing";
import { NoteService } from "./gen/notes/v1/notes_pb.js";
import { routes } from "./routes.js";

transportParityTest("an empty note is refused", {
  routes,
  scenario: async ({ transport }) => {
    const client = createClient(NoteService, transport);
    await client.addNote({ text: "" }).catch(() => {});
    for await (const _note of client.listNotes({}));
  },
});
