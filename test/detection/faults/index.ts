import { CONNECT } from "./connect.js";
import { CANCELLATION, DEADLINES } from "./deadlines.js";
import { ERROR_DETAILS, ERROR_TEXT } from "./errors.js";
import type { Fault } from "./fault.js";
import { COMPRESSION, FRAMING } from "./framing.js";
import { METADATA } from "./metadata.js";
import { SIZE_LIMITS, STREAMS } from "./streams.js";
import { ACROSS_TRANSPORTS, HTTP2, THE_RUN, TLS } from "./transports.js";

export const FAULTS: Fault[] = [
  DEADLINES,
  CANCELLATION,
  SIZE_LIMITS,
  METADATA,
  ERROR_TEXT,
  ERROR_DETAILS,
  FRAMING,
  STREAMS,
  COMPRESSION,
  CONNECT,
  TLS,
  HTTP2,
  ACROSS_TRANSPORTS,
  THE_RUN,
].flat();
