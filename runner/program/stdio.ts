import { type DescMessage, fromBinary, type MessageShape, toBinary } from "@bufbuild/protobuf";
import { encodeFrame, FrameDecoder } from "../contract/frames.js";

const MAX_REQUEST_BYTES = 64 * 1024 * 1024;

export async function* readMessages<Desc extends DescMessage>(schema: Desc): AsyncGenerator<MessageShape<Desc>> {
  const decoder = new FrameDecoder(MAX_REQUEST_BYTES);
  for await (const chunk of process.stdin) {
    for (const frame of decoder.push(chunk)) yield fromBinary(schema, frame);
  }
  decoder.end();
}

export function writeMessage<Desc extends DescMessage>(schema: Desc, message: MessageShape<Desc>): void {
  // Frames of one turn of the event loop leave in one system call.
  if (process.stdout.writableCorked === 0) {
    process.stdout.cork();
    setImmediate(() => process.stdout.uncork());
  }
  process.stdout.write(encodeFrame(toBinary(schema, message)));
}

/** Exits even though connections are open, but not before stdout has drained. */
export function exitWhenWritten(): void {
  process.stdout.write("", () => process.exit(0));
}
