import { randomUUID } from "node:crypto";
import { Code, ConnectError, type ConnectRouter } from "@connectrpc/connect";
import { NoteService } from "./gen/notes/v1/notes_pb.js";

export function routes(router: ConnectRouter): void {
  const notes = [{ id: "welcome", text: "Hello", createdMs: 0n }];
  router.service(NoteService, {
    addNote: ({ text }) => {
      if (text === "") throw new ConnectError("a note needs text", Code.InvalidArgument);
      const note = { id: randomUUID(), text, createdMs: BigInt(Date.now()) };
      notes.push(note);
      return note;
    },
    listNotes: async function* () {
      yield* notes;
    },
  });
}
