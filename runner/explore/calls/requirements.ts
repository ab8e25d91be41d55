// What the specifications and the contract require of a generated call, and which calls they leave out altogether.
import { CLIENT_RECEIVE_LIMIT, SERVER_RECEIVE_LIMIT } from "../../contract/constants.js";
import type { Level } from "../../recording/records.js";
import { blockSize, isValid, type Line, linesOf } from "../drafts/metadata.js";
import { byteCount, type Text, wholeText } from "../drafts/values.js";
import { type CallDraft, ENDINGS, type Messages, SHORTEST_TIMEOUT_MS, shapeOf } from "./draft.js";

/** gRPC suggests a limit of 8 KiB on a block of headers, and HTTP libraries commonly stop at 100 lines. */
const SAFE_BLOCK = { bytes: 8192, lines: 80 };
/** Node's HTTP/2, which the reference sides stand on, takes no field of 64 KiB. */
const MAX_BLOCK_BYTES = 60_000;
/** The headers of the protocol and of the runner, generously. */
const OWN_HEADER_BYTES = 1500;
/** The type URL and the keys of one message in JSON. */
const MESSAGE_OVERHEAD = 100;
const BASE64 = 4 / 3;
/** In JSON a control character takes six bytes. */
const JSON_ESCAPE = 6;
const LONGEST_BINDING_TIMEOUT_MS = 3_600_000;

function sum(amounts: number[]): number {
  return amounts.reduce((total, amount) => total + amount, 0);
}

function messageCount(messages: Messages[] = []): number {
  return sum(messages.map(({ count = 1 }) => count));
}

function bodyBytes(messages: Messages[] = [], overhead = MESSAGE_OVERHEAD): number {
  return sum(messages.map((each) => (each.count ?? 1) * (byteCount(each) * BASE64 + overhead)));
}

function utf8Bytes(text: Text | undefined): number {
  return text ? Buffer.byteLength(wholeText(text)) : 0;
}

/** Upper bounds, for the wordiest protocol and codec. */
export function sizesOf(draft: CallDraft): Record<"block" | "lines" | "message" | "upload" | "download", number> {
  const { error, request = { bytes: [] }, laterRequests = [], replies } = draft;
  const [up, down] = [linesOf(draft.requestHeaders), blocksOf(draft).flat()];
  const details = sum(
    (error?.details ?? []).map(({ text, data }) => MESSAGE_OVERHEAD + utf8Bytes(text) + (data ? byteCount(data) : 0)),
  );
  const status = utf8Bytes(error?.message) + details;
  const script = blockSize(down) + bodyBytes(replies, 4);
  const first = bodyBytes([request]) + script;
  const echo = OWN_HEADER_BYTES + blockSize(up) + first + status + bodyBytes(laterRequests);
  // With no reply before it, an error carries the echo of the request among its details.
  const inDetails = error ? status + (messageCount(replies) === 0 ? echo : 0) : 0;
  const escaped = error?.message ? encodeURIComponent(wholeText(error.message)).length : 0;
  const inJson = JSON_ESCAPE * status + blockSize(down);
  return {
    block: OWN_HEADER_BYTES + Math.max(blockSize(up), blockSize(down) + escaped + inDetails * BASE64),
    lines: Math.max(up.length, down.length),
    message: Math.max(first + inJson, ...laterRequests.map((each) => bodyBytes([{ ...each, count: 1 }]))),
    upload: echo + inJson,
    download: echo + inJson + bodyBytes(replies),
  };
}

function blocksOf({ responseHeaders, responseTrailers }: CallDraft): [Line[], Line[]] {
  return [linesOf(responseHeaders), linesOf(responseTrailers)];
}

export function isPlayable(draft: CallDraft): boolean {
  const { block, message, download } = sizesOf(draft);
  const { laterRequests = [], replies = [], requestPieces = [], responsePieces = [] } = draft;
  // In full duplex, a request with no reply left for it races the end of the call.
  const answered =
    shapeOf(draft).name !== "full-duplex" ||
    draft.ending !== undefined ||
    messageCount(laterRequests) < messageCount(replies);
  const texts = [draft.error?.message, ...(draft.error?.details ?? []).map(({ text }) => text)];
  const counts = [...laterRequests, ...replies].map(({ count = 1 }) => count);
  return (
    [draft.requestHeaders, draft.responseHeaders, draft.responseTrailers].every(isValid) &&
    answered &&
    // gRPC lets a space go unescaped and HTTP trims a field, so correct programs differ on outer spaces.
    !/^ | $/.test(draft.error?.message?.text ?? "") &&
    // The runner's own protobuf library drops a byte order mark from the start of a string, so none could be seen.
    !texts.some((each) => each?.text?.startsWith("\ufeff")) &&
    ![...counts, ...requestPieces, ...responsePieces].includes(0) &&
    (draft.timeoutMs ?? SHORTEST_TIMEOUT_MS) >= SHORTEST_TIMEOUT_MS &&
    block <= MAX_BLOCK_BYTES &&
    message <= SERVER_RECEIVE_LIMIT &&
    download <= CLIENT_RECEIVE_LIMIT
  );
}

/** Nothing for a call that has to come out as scripted. */
export function requirementOf(draft: CallDraft): { level?: Level; rule?: string } {
  if (isUnspecified(draft)) return { level: "parity" };
  if (draft.ending) {
    return { rule: "gRPC status codes and Connect protocol, Error Codes: a call ends as its caller ended it" };
  }
  if ((draft.timeoutMs ?? 0) > LONGEST_BINDING_TIMEOUT_MS) {
    return { level: "should", rule: "Connect protocol, Timeout: it reaches the handler, unless the server clamps it" };
  }
  return {};
}

function isUnspecified(draft: CallDraft): boolean {
  const { block, lines } = sizesOf(draft);
  const [headers, trailers] = blocksOf(draft);
  const ending = draft.ending && ENDINGS[draft.ending.kind ?? 0];
  return (
    block > SAFE_BLOCK.bytes ||
    lines > SAFE_BLOCK.lines ||
    // gRPC's grammar asks for one character or more, and lets a receiver drop any other value.
    [...linesOf(draft.requestHeaders), ...headers, ...trailers].some(({ value }) => value.text === "") ||
    // Libraries give the metadata of an error as one bag, and nothing says how two blocks meet in it.
    (hasNoReplyOrFails(draft) && headers.some(({ name }) => trailers.some((line) => line.name === name))) ||
    // How many replies get ahead of such a cancel is a race.
    ending === "cancel-after-replies" ||
    ending === "cancel-upload"
  );
}

/** gRPC may send the headers and trailers of such a call as one block. */
function hasNoReplyOrFails(draft: CallDraft): boolean {
  return draft.error !== undefined || (shapeOf(draft).downloads && messageCount(draft.replies) === 0);
}
