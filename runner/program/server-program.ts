import { create, type MessageInitShape } from "@bufbuild/protobuf";
import {
  type ServerCompatRequest,
  ServerCompatRequestSchema,
  ServerCompatResponseSchema,
} from "../gen/connectrpc/conformance/v1/server_compat_pb.js";
import { type Journal, JournalSchema } from "../gen/rpcparity/v1/journal_pb.js";
import { readMessages, writeMessage } from "./stdio.js";

/** Takes the present state of one call's journal. */
export type JournalSink = (journal: Journal) => void;

/** Starts a server and says where it listens. `journal` is given only if the runner asked for one. */
export type Listen = (
  request: ServerCompatRequest,
  journal: JournalSink | undefined,
) => Promise<MessageInitShape<typeof ServerCompatResponseSchema>>;

/** Runs the process as a server program. It serves until SIGTERM ends it. */
export async function runServerProgram(listen: Listen): Promise<void> {
  const respond = (response: MessageInitShape<typeof ServerCompatResponseSchema>): void =>
    writeMessage(ServerCompatResponseSchema, create(ServerCompatResponseSchema, response));
  for await (const request of readMessages(ServerCompatRequestSchema)) {
    const sink: JournalSink = (journal) =>
      request.moreFollow ? respond({ journal }) : writeMessage(JournalSchema, journal);
    respond(await listen(request, request.keepJournal ? sink : undefined));
    if (!request.moreFollow) return;
  }
  throw new Error("stdin closed while a ServerCompatRequest was awaited");
}
