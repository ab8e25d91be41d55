// Opens a stored recording by finding where its lines are.
import { openSync, readSync } from "node:fs";
import { InputError } from "../input/input-error.js";
import { FORMAT, FORMAT_VERSION, type Header } from "./header.js";
import { type Place, Recording } from "./recording.js";

const CHUNK_BYTES = 1024 * 1024;
const MAX_LINE_MIB = 256;
/** Enough of a line to hold its first key and value, which say what it is. */
const LEAD_BYTES = 64;

export function openRecording(path: string): Recording {
  let recording: Recording | undefined;
  let line = 0;
  try {
    const descriptor = openSync(path, "r");
    for (const { offset, bytes } of linesOf(descriptor)) {
      const place = { offset, length: bytes.length, line: ++line };
      if (recording) index(recording, bytes, place);
      else recording = new Recording(path, descriptor, headerOf(bytes));
    }
  } catch (error) {
    throw new InputError(`${path}${line > 0 ? `:${line}` : ""}: ${(error as Error).message}`);
  }
  if (!recording) throw new InputError(`${path}: this is not a recording: it has no complete line`);
  return recording;
}

/** Whole lines only: a crash may have cut the last one. */
function* linesOf(descriptor: number): Generator<{ offset: number; bytes: Buffer }> {
  let offset = 0;
  let size = CHUNK_BYTES;
  for (;;) {
    const buffer = Buffer.allocUnsafe(size);
    const chunk = buffer.subarray(0, readSync(descriptor, buffer, 0, size, offset));
    let start = 0;
    for (let end = chunk.indexOf(10); end >= 0; end = chunk.indexOf(10, start)) {
      yield { offset: offset + start, bytes: chunk.subarray(start, end) };
      start = end + 1;
    }
    if (chunk.length < size) return;
    offset += start;
    size = start === 0 ? size * 2 : CHUNK_BYTES;
    if (size > MAX_LINE_MIB * 1024 * 1024) throw new Error(`a line is longer than ${MAX_LINE_MIB} MiB`);
  }
}

function headerOf(bytes: Buffer): Header {
  const text = new TextDecoder().decode(bytes);
  if (!text.startsWith(`{"format":"${FORMAT}"`)) throw new Error("this is not a recording; make one with --record");
  const header: Header = JSON.parse(text);
  if (header.version > FORMAT_VERSION) {
    throw new Error(
      `the recording has format ${header.version}, and this release reads up to ${FORMAT_VERSION}; upgrade rpc-parity`,
    );
  }
  return header;
}

function index(recording: Recording, bytes: Buffer, place: Place): void {
  const lead = bytes.toString("latin1", 0, LEAD_BYTES);
  const [, kind, value = ""] = /^\{"(\w+)":"?(\w*)/.exec(lead) ?? [];
  const attempts = kind === "attempt" && recording.cases[Number(value)]?.attempts;
  if (attempts) attempts.push(place);
  else if (kind === "plan" && Number(value) === recording.cases.length)
    recording.cases.push({ plan: place, attempts: [] });
  else if (kind === "blob") recording.blobs.set(value, place);
  else if (kind === "fault") recording.faults.push(JSON.parse(bytes.toString()).fault);
  else if (kind === "end") recording.durationMs = JSON.parse(bytes.toString()).durationMs;
  else if (lead.trim() !== "") throw new Error("the recording is damaged: this line does not belong here");
}
