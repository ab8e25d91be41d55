// Opens a stored recording by finding where its lines are.
import { fstatSync, openSync, readSync } from "node:fs";
import { InputError } from "../../input/input-error.js";
import { noteInput } from "../../input/used-files.js";
import { FORMAT, FORMAT_VERSION, type Header } from "../header.js";
import { Checksums } from "./checksums.js";
import { type LinePosition, Recording } from "./recording.js";

const CHUNK_BYTES = 1024 * 1024;
const MAX_LINE_MIB = 256;
/** Enough of a line to hold its first key and value, which say what it is. */
const LEAD_BYTES = 64;
const HEADER_LEAD = `{"format":"${FORMAT}"`;

interface Line {
  offset: number;
  bytes: Buffer;
  /** No line ending follows it, so a crash may have cut it short. */
  open?: boolean;
}

export function openRecording(path: string): Recording {
  noteInput(path);
  const checksums = new Checksums();
  let recording: Recording | undefined;
  let line = 0;
  try {
    const descriptor = openSync(path, "r");
    if (!fstatSync(descriptor).isFile()) throw new Error("this is not a regular file");
    for (const written of linesOf(descriptor)) {
      line++;
      const { offset, bytes } = trimmed(written);
      if (bytes.length === 0) continue;
      if (!recording) checkFormat(bytes);
      if (checksums.verify(bytes)) {
        if (recording) index(recording, bytes, { offset, length: bytes.length, line });
        else recording = new Recording(path, descriptor, headerOf(bytes));
      } else if (!written.open || recording?.durationMs !== undefined) {
        throw new Error(damageAt(bytes, recording));
      }
    }
  } catch (error) {
    throw new InputError(`${path}${line > 0 ? `:${line}` : ""}: ${(error as Error).message}`);
  }
  if (!recording) throw new InputError(`${path}: this is not a recording: it has no complete line`);
  return recording;
}

function* linesOf(descriptor: number): Generator<Line> {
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
    if (chunk.length < size) return yield { offset: offset + start, bytes: chunk.subarray(start), open: true };
    offset += start;
    size = start === 0 ? size * 2 : CHUNK_BYTES;
    if (size > MAX_LINE_MIB * 1024 * 1024) throw new Error(`a line is longer than ${MAX_LINE_MIB} MiB`);
  }
}

/** Less what an editor or a checkout may put around a line: white space and a byte order mark. */
function trimmed({ offset, bytes }: Line): Line {
  const start = Buffer.byteLength(/^\s*/.exec(bytes.toString("utf8", 0, LEAD_BYTES))?.[0] ?? "");
  const end = bytes.findLastIndex((byte) => byte > 32) + 1;
  return { offset: offset + start, bytes: bytes.subarray(start, Math.max(start, end)) };
}

function checkFormat(bytes: Buffer): void {
  const lead = bytes.toString("latin1", 0, LEAD_BYTES);
  if (!lead.startsWith(HEADER_LEAD)) throw new Error("this is not a recording as --record writes it");
  const version = Number(/"version":(\d+)/.exec(lead)?.[1]);
  if (version > FORMAT_VERSION) {
    throw new Error(
      `the recording has format ${version}, and this release reads up to ${FORMAT_VERSION}; upgrade rpc-parity`,
    );
  }
}

function headerOf(bytes: Buffer): Header {
  const { sum: _sum, ...header } = JSON.parse(bytes.toString());
  return header;
}

function damageAt(bytes: Buffer, recording: Recording | undefined): string {
  if (recording && bytes.toString("latin1", 0, LEAD_BYTES).startsWith(HEADER_LEAD)) {
    return "a second recording begins here; give each one as a file of its own";
  }
  return "the recording is damaged: this line was changed or added, or a line before it is missing";
}

function index(recording: Recording, bytes: Buffer, position: LinePosition): void {
  const lead = bytes.toString("latin1", 0, LEAD_BYTES);
  const [, kind, value = ""] = /^\{"(\w+)":"?(\w*)/.exec(lead) ?? [];
  const attempts = kind === "attempt" && recording.cases[Number(value)]?.attempts;
  if (attempts) attempts.push(position);
  else if (kind === "plan") recording.cases.push({ plan: position, attempts: [] });
  else if (kind === "blob") recording.blobs.set(value, position);
  else if (kind === "fault") recording.faults.push(JSON.parse(bytes.toString()).fault);
  else if (kind === "end") recording.durationMs = JSON.parse(bytes.toString()).durationMs;
  else throw new Error("the recording is damaged: this line does not belong here");
}
