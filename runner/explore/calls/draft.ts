// Generates calls to the conformance service.
import * as fc from "fast-check";
import { CODE_NAMES } from "../../contract/codes.js";
import {
  type Bytes,
  between,
  bytes,
  type Field,
  few,
  magnitude,
  metadata,
  sometimes,
  type Text,
  unicodeText,
  weighted,
} from "../drafts/values.js";

const SHAPES = ["unary", "server-stream", "client-stream", "half-duplex", "full-duplex"] as const;
export const AXES = ["none", "codec", "compression"] as const;
export const ENDINGS = ["deadline", "cancel-while-waiting", "cancel-after-replies", "cancel-upload"] as const;
/** `aborted` leads, since no library makes it up by itself. */
export const CODES: readonly string[] = [...new Set(["aborted", ...CODE_NAMES.slice(1)])];

/** `count` messages that are alike. */
export interface Messages extends Bytes {
  count?: number;
}

export interface CallDraft {
  shape?: number;
  axis?: number;
  requestHeaders?: Field[];
  responseHeaders?: Field[];
  responseTrailers?: Field[];
  /** The content of the message that carries the script. */
  request?: Bytes;
  laterRequests?: Messages[];
  /** An upload without any message, and so without a script. */
  emptyUpload?: boolean;
  replies?: Messages[];
  error?: { code?: number; message?: Text; details?: { text?: Text; data?: Bytes }[] };
  /** Long enough to be met. */
  timeoutMs?: number;
  /** The caller ends the call, `step` pauses or replies after the earliest point. */
  ending?: { kind?: number; step?: number };
  requestPieces?: number[];
  responsePieces?: number[];
}

export const SHORTEST_TIMEOUT_MS = 30_000;
const MAX_MESSAGE_BYTES = 131_073;
const MAX_ERROR_TEXT = 10_000;

export function callDrafts(): fc.Arbitrary<CallDraft> {
  const messages = weighted<Messages>(
    [5, bytes(MAX_MESSAGE_BYTES)],
    [1, fc.tuple(bytes(), magnitude(2, 257)).map(([content, count]) => ({ ...content, count }))],
  );
  const detail = fc.oneof(fc.record({ text: unicodeText(1024) }), fc.record({ data: bytes(4096) }));
  const pieces = few(fc.oneof(between(1, 6), magnitude(1, 16_384)), 8);
  return fc
    .record({
      shape: weighted([1, fc.constant(0)], [4, between(0, SHAPES.length - 1)]),
      axis: sometimes(40, between(1, AXES.length - 1)),
      requestHeaders: sometimes(30, metadata()),
      responseHeaders: sometimes(30, metadata()),
      responseTrailers: sometimes(30, metadata()),
      request: sometimes(25, bytes(MAX_MESSAGE_BYTES)),
      laterRequests: sometimes(70, few(messages, 8)),
      emptyUpload: sometimes(4, fc.constant(true)),
      replies: sometimes(70, few(messages, 8)),
      error: sometimes(
        40,
        fc.record({
          code: between(0, CODES.length - 1),
          message: sometimes(90, unicodeText(MAX_ERROR_TEXT)),
          details: sometimes(35, few(detail, 16)),
        }),
      ),
      timeoutMs: sometimes(15, magnitude(SHORTEST_TIMEOUT_MS, 2 ** 32 - 1)),
      ending: sometimes(8, fc.record({ kind: between(0, ENDINGS.length - 1), step: between(0, 2) })),
      requestPieces: sometimes(6, pieces),
      responsePieces: sometimes(6, pieces),
    })
    .map(withoutUnused);
}

export function shapeOf({ shape = 0 }: CallDraft): { name: string; uploads: boolean; downloads: boolean } {
  const name = SHAPES[shape] ?? "unary";
  const duplex = name.endsWith("duplex");
  return { name, uploads: duplex || name === "client-stream", downloads: duplex || name === "server-stream" };
}

/** Leaves out what the call's shape and ending have no place for. */
export function withoutUnused(draft: CallDraft): CallDraft {
  const { name, uploads, downloads } = shapeOf(draft);
  const { shape, axis, requestHeaders, responsePieces, timeoutMs } = draft;
  if (draft.emptyUpload && uploads && name !== "full-duplex") {
    return { shape, axis, requestHeaders, responsePieces, timeoutMs, emptyUpload: true };
  }
  const kind = ENDINGS[draft.ending?.kind ?? 0];
  const endingFits = {
    deadline: true,
    // A full duplex client is past the replies by the time of its half-close.
    "cancel-while-waiting": name !== "full-duplex",
    "cancel-after-replies": downloads,
    "cancel-upload": uploads,
  }[kind ?? "deadline"];
  const ending = endingFits ? draft.ending : undefined;
  const onlyReply = draft.error
    ? undefined
    : draft.replies?.slice(0, 1).map(({ count: _count, ...content }) => content);
  return {
    ...draft,
    emptyUpload: undefined,
    laterRequests: uploads ? draft.laterRequests : undefined,
    replies: downloads ? draft.replies : onlyReply,
    ending,
    // An ending sets the pace and the number of the messages itself.
    ...(ending && { error: undefined, timeoutMs: undefined, replies: undefined, laterRequests: undefined }),
    requestPieces: ending || draft.responsePieces ? undefined : draft.requestPieces,
    responsePieces: ending ? undefined : responsePieces,
  };
}
