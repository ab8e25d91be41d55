# Paths are in javascript/net/grpc/web of the grpc-web repository.

- reason: >-
    Only the last of repeated trailers is kept. grpcwebclientreadablestream.js, parseHttp1Headers_.
  case:
    - Duplicate Metadata/**
    - gRPC-Web Trailers/**/duplicate-metadata
    - Metadata Values/*/repeated
    - Metadata Values/*/many-values
    - Metadata Values/*/binary-repeated
  accept:
    trailers.x-cargo: wool
    trailers.x-last: { anyOf: [one, v20] }
    trailers.x-last-bin: +/+/

- reason: >-
    The names of trailers are not lower-cased, so Grpc-Status is missed and the call counts as having no status.
    grpcwebclientreadablestream.js, parseHttp1Headers_.
  case: gRPC-Web Trailers/**/mixed-case
  accept: { error.code: { anyOf: [ok, unknown] }, error.message: Incomplete response }

- reason: >-
    A response that ends with no status is a success, even if it stops inside a frame. grpcwebclientreadablestream.js, the
    listener for COMPLETE.
  case:
    - gRPC-Web Unexpected Responses/*/no-terminal-status
    - Response Framing/grpc-web/ends-after-the-prefix
    - Response Framing/grpc-web/shorter-than-declared
    - Response Framing/grpc-web/end-cut-short
    - Response Framing/grpc-web/end-empty
  accept: { error.code: ok }

- reason: >-
    A unary call with two replies succeeds with the second, and one with none gives unknown. grpcwebclientbase.js,
    setCallback_.
  case: ["gRPC-Web Unexpected Responses/**/multiple-responses", "gRPC-Web Unexpected Responses/**/ok-but-no-response"]
  accept: { error.code: { anyOf: [ok, unknown] } }

- reason: >-
    Every frame that the parser refuses, a compressed one included, gives unknown. grpcwebclientreadablestream.js, the
    listener for READY_STATE_CHANGE.
  case:
    - gRPC-Web Unexpected Responses/unexpected-compression
    - gRPC-Web Unexpected Responses/unexpected-compressed-message
  accept: { error.code: unknown }

- reason: >-
    HTTP statuses are mapped by the table for REST APIs, not by gRPC's. statuscode.js, fromHttpStatus.
  case:
    - HTTP to RPC Code Mapping/bad-request
    - HTTP to RPC Code Mapping/not-found
    - HTTP to RPC Code Mapping/conflict
    - HTTP to RPC Code Mapping/precondition-failed
    - HTTP to RPC Code Mapping/too-many-requests
    - HTTP to RPC Code Mapping/bad-gateway
    - HTTP to RPC Code Mapping/gateway-timeout
  accept:
    error.code:
      anyOf: [invalid_argument, not_found, aborted, failed_precondition, resource_exhausted, unknown, deadline_exceeded]

- reason: >-
    grpc-timeout is always written in milliseconds, so from 100,000,000 ms it has more than the eight digits that
    gRPC allows. grpcwebclientbase.js, processHeaders_.
  case:
    - Deadline Values/unary/200000000-ms
    - Deadline Values/unary/2147483000-ms
    - Deadline Values/unary/4000000000-ms
  accept:
    wire.timeout-syntax: { matches: '^grpc-timeout is "\d{9,10}m"$' }
    messages[0].requestInfo.timeout: null
    journal.timeout: null

- reason: >-
    A failure whose grpc-message has a broken escape becomes a success: decodeURIComponent throws before the error is
    passed on. grpcwebclientreadablestream.js, handleError_.
  case: Error Encodings/grpc-web/malformed-message/*
  accept: { error.code: ok }

- reason: grpc-status is read with Number(), which makes 0 of empty text. grpcwebclientreadablestream.js.
  case: Error Encodings/grpc-web/malformed-status/empty
  accept: { error.code: ok }

- reason: >-
    A frame after the trailers is read like any other. grpcwebclientreadablestream.js, the listener for
    READY_STATE_CHANGE.
  case: [Response Framing/grpc-web/**/message-after-the-end, Response Framing/grpc-web/**/end-after-the-end]
  accept: { error.code: ok }

- reason: >-
    The content type is judged before the HTTP status, so a proxy's error page gives unknown.
    grpcwebclientreadablestream.js, the listener for READY_STATE_CHANGE.
  case:
    - Proxy Responses/unary/404-with-a-page
    - Proxy Responses/unary/429-with-json
    - Proxy Responses/server-stream/503-with-a-page
    - Proxy Responses/server-stream/503-with-json
  accept: { error.code: unknown }

- reason: >-
    A reply over the limit is reported to the caller, and the request is left open. grpcwebclientreadablestream.js, the
    listener for READY_STATE_CHANGE.
  case: Reply Size Limit/server-stream/server-is-told
  accept: { wire.reset-missing: no cancellation had arrived after 2000 ms }

- reason: >-
    A stream that succeeds trailers-only gives that block as its metadata, and no status with trailers.
    grpcwebclientreadablestream.js, the listener for COMPLETE.
  case: Status In Headers/*/server-stream/success-with-a-trailer
  accept: { trailers.x-cargo: null, headers.x-cargo: salt }
