// A generated call, as a case of a suite file.
import { ConformancePayloadSchema, HeaderSchema } from "../../gen/connectrpc/conformance/v1/service_pb.js";
import type { Json, JsonObject } from "../../recording/json.js";
import { writtenMetadata } from "../drafts/metadata.js";
import { withoutUndefined } from "../drafts/tree.js";
import { writtenBytes, writtenText } from "../drafts/values.js";
import { AXES, type CallDraft, CODES, ENDINGS, type Messages, shapeOf } from "./draft.js";
import { requirementOf, sizesOf } from "./requirements.js";

/** Long enough for the other side to have acted on what came before. */
const PAUSE_MS = 100;
/** How long the handler still has work when the call is ended, so that it cannot finish first. */
const PAUSES_TO_SPARE = 8;
const PIECE_DELAY_MS = 1;
const MAX_PIECES = 50;

/** What an ending adds to a call. */
interface Pacing {
  /** Keys of the case. */
  keys?: object;
  delayMs?: number;
  replies?: Messages[];
  laterRequests?: Messages[];
}

export function callEntry(draft: CallDraft): JsonObject {
  const { name } = shapeOf(draft);
  const { keys, ...pacing } = pacingOf(draft);
  const { upload, download } = sizesOf(draft);
  const requirement = requirementOf(draft);
  return withoutUndefined({
    name,
    ...requirement,
    axes: draft.axis ? [AXES[draft.axis]] : undefined,
    streamType: name.replace(/duplex$/, "duplex-bidi-stream"),
    requestHeaders: writtenMetadata(draft.requestHeaders),
    timeoutMs: draft.timeoutMs,
    requestMessages: draft.emptyUpload ? undefined : requestsOf(draft, pacing),
    clientScript: inPieces(draft.requestPieces, upload),
    serverScript: inPieces(draft.responsePieces, download),
    ...keys,
    ...(requirement.level === "parity" && { expectedResponse: undefined }),
  });
}

function pacingOf(draft: CallDraft): Pacing {
  if (!draft.ending) return {};
  const { kind = 0, step = 0 } = draft.ending;
  const steps = step + 1;
  const afterMs = (steps + 1) * PAUSE_MS;
  const waiting = { replies: [{}], delayMs: afterMs + PAUSES_TO_SPARE * PAUSE_MS };
  const dripping = { replies: [{ count: steps + PAUSES_TO_SPARE }], delayMs: PAUSE_MS };
  const endsAs = (code: string): object => ({ expectedResponse: { error: { code } } });
  const pacings: Record<(typeof ENDINGS)[number], Pacing> = {
    deadline: { ...waiting, keys: { timeoutMs: afterMs, ...endsAs("deadline_exceeded") } },
    "cancel-while-waiting": { ...waiting, keys: { cancel: { afterCloseSendMs: afterMs }, ...endsAs("canceled") } },
    "cancel-after-replies": { ...dripping, keys: { cancel: { afterNumResponses: steps } } },
    "cancel-upload": {
      ...(shapeOf(draft).downloads ? dripping : waiting),
      laterRequests: [{ count: steps + 1 }],
      keys: { requestDelayMs: PAUSE_MS, cancel: { beforeCloseSend: {} } },
    },
  };
  return pacings[ENDINGS[kind] ?? "deadline"];
}

function requestsOf(draft: CallDraft, { delayMs, replies = draft.replies, ...pacing }: Pacing): object[] {
  const { name, downloads } = shapeOf(draft);
  const { error, request } = draft;
  const data = replies?.map((each) => listEntry(each, writtenBytes(each)));
  const first = {
    responseDefinition: {
      responseHeaders: writtenMetadata(draft.responseHeaders),
      responseDelayMs: delayMs,
      responseData: downloads ? data : data?.[0],
      error: error && {
        code: CODES[error.code ?? 0],
        message: error.message && writtenText(error.message),
        details: error.details?.map(({ text = {}, data }) =>
          data
            ? { "@type": ConformancePayloadSchema.typeName, data: writtenBytes(data) }
            : { "@type": HeaderSchema.typeName, name: writtenText(text) },
        ),
      },
      responseTrailers: writtenMetadata(draft.responseTrailers),
    },
    fullDuplex: name === "full-duplex" || undefined,
    requestData: request && writtenBytes(request),
  };
  const later = pacing.laterRequests ?? draft.laterRequests ?? [];
  return [first, ...later.map((each) => listEntry(each, { requestData: writtenBytes(each) }) as object)];
}

function listEntry({ count = 1 }: Messages, each: Json): Json {
  return count > 1 ? { for: count, each } : each;
}

/** The last size repeats, so it is raised until a long body does not take long. */
function inPieces(sizes: number[] | undefined, bodyBytes: number): object | undefined {
  if (!sizes?.length) return undefined;
  const rest = Math.ceil(bodyBytes / MAX_PIECES);
  const pieceSizes = (sizes.at(-1) ?? 0) < rest ? [...sizes, rest] : sizes;
  return { body: { pieceSizes, pieceDelayMs: PIECE_DELAY_MS } };
}
