import { createClient } from "@connectrpc/connect";
import { transportParityTest } from "rpc-parity/vitest";
import { expect } from "vitest";
import { NoteService } from "./gen/notes/v1/notes_pb.js";
import { routes } from "./routes.js";

transportParityTest("an empty note is refused", {
  routes,
  scenario: async ({ transport }) => {
    await expect(createClient(NoteService, transport).addNote({ text: "" })).rejects.toThrow("needs text");
  },
});
