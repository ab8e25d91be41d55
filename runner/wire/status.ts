import type { Any } from "@bufbuild/protobuf/wkt";
import { Code } from "../gen/connectrpc/conformance/v1/config_pb.js";
import type { CheckId } from "./checks.js";
import type { Fields } from "./fields.js";

/** The status of a call that failed. */
export interface Status {
  readonly code: Code;
  readonly message: string;
  readonly details: Any[];
}

/** How a call ended. No status means success. */
export interface Ending {
  readonly status: Status | undefined;
  readonly trailers: Fields;
}

/** Ends a call with a status. It is no `Error`: half of all calls throw one, and nobody reads their stacks. */
export class CallFailure implements Status {
  constructor(
    readonly code: Code,
    readonly message: string,
    readonly details: Any[] = [],
  ) {}
}

/** A failure that the other side caused by breaking the rule behind `check`. */
export class Violation extends CallFailure {
  constructor(
    readonly check: CheckId,
    message: string,
    code: Code = Code.INTERNAL,
  ) {
    super(code, message);
  }
}

export function tooLarge(limit: number): CallFailure {
  return new CallFailure(Code.RESOURCE_EXHAUSTED, `the message is larger than the limit of ${limit} bytes`);
}

const CODE_OF_HTTP_STATUS: Readonly<Record<number, Code>> = {
  400: Code.INTERNAL,
  401: Code.UNAUTHENTICATED,
  403: Code.PERMISSION_DENIED,
  404: Code.UNIMPLEMENTED,
  429: Code.UNAVAILABLE,
  502: Code.UNAVAILABLE,
  503: Code.UNAVAILABLE,
  504: Code.UNAVAILABLE,
};

/** What a response that has no status of its own stands for. All three protocols use this table. */
export function statusOfHttp(httpStatus: number): CallFailure {
  return new CallFailure(CODE_OF_HTTP_STATUS[httpStatus] ?? Code.UNKNOWN, `HTTP status ${httpStatus}`);
}

const CODE_OF_RESET: Readonly<Record<number, Code>> = {
  7: Code.UNAVAILABLE,
  8: Code.CANCELED,
  11: Code.RESOURCE_EXHAUSTED,
  12: Code.PERMISSION_DENIED,
};

/** What an HTTP/2 RST_STREAM stands for, by the table in the gRPC specification. */
export function statusOfReset(http2Code: number): CallFailure {
  return new CallFailure(CODE_OF_RESET[http2Code] ?? Code.INTERNAL, `the stream was reset with code ${http2Code}`);
}
