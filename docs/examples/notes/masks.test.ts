import { createClient } from "@connectrpc/connect";
import { transportParityTest } from "rpc-parity/testing";
import { NoteService } from "./gen/notes/v1/notes_pb.js";
import { routes } from "./routes.js";

transportParityTest("a new note is listed", {
  routes,
  normalisers: [
    { id: "id", reason: "ids are random" },
    { mask: "createdMs", reason: "it is read from the clock" },
  ],
  scenario: async ({ transport }) => {
    const client = createClient(NoteService, transport);
    await client.addNote({ text: "Buy tea" });
    for await (const _note of client.listNotes({}));
  },
});
