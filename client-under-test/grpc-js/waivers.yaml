# Paths are in @grpc/grpc-js/src.

- reason: >-
    An error status is passed on at once, and replies that have arrived but have not been handed over are dropped.
    Only OK waits for them. subchannel-call.ts, maybeOutputStatus.
  case:
    - "**/error-with-responses"
    - Error Contents/code-after-a-reply/*
    - Error Contents/details/after-a-reply
    - Error Contents/text/every-class-after-a-reply
    - Error Contents/text/66000-characters
    - Metadata Values/server-stream/blocks-apart-on-error
    - Stream Lengths/server-stream/error-after-many
  accept: { messages.length: { matches: "^\\d+$" } }
  inAnyCase: true
  intermittent: true

- reason: >-
    After the first reply to a unary call it does not read again, and an OK status waits for the unread second one,
    so the call never ends. client.ts, makeUnaryRequest.
  case: gRPC Unexpected Responses/unary/multiple-responses
  accept: { outcome: never ended }

- reason: >-
    A message that is cut short is dropped and the call succeeds: at the end of the stream nothing asks the decoder
    whether it holds part of one. subchannel-call.ts, the "end" listener.
  case:
    - gRPC Unexpected Responses/server-stream/incomplete-message
    - gRPC Unexpected Responses/server-stream/incomplete-message-prefix
    - Response Framing/grpc/ends-after-the-prefix
    - Response Framing/grpc/shorter-than-declared
  accept: { error.code: ok }

- reason: >-
    A reply that cannot be decompressed fails with a plain Error, whose missing code becomes the call's status.
    resolving-call.ts, onReceiveMessage.
  case:
    - gRPC Unexpected Responses/unexpected-compression
    - gRPC Unexpected Responses/unexpected-compressed-message
    - Compressed Responses/grpc/no-encoding-declared
  accept: { error.code: unknown }

- &escapes
  reason: >-
    grpc-message is read with decodeURI, which leaves the escapes of # $ & + , / : ; = ? @ as they are.
    subchannel-call.ts, handleTrailers.
  case: Error Encodings/grpc/message/needless-escapes
  accept: { error.message: { matches: "%(2[346BCF]|3[ABDF]|40)" } }
  inAnyCase: true

# This server escapes those characters.
- { <<: *escapes, case: Error Contents/text/*, where: { server: connect-es } }

- reason: >-
    A cancelled upload can look whole to the handler: the client cancels with Node's stream.close(), which ends the
    body before it resets the stream unless a write is pending. subchannel-call.ts, destroyHttp2Stream.
  case: [Cancelled Handlers/*/during-the-upload, Cancelled Handlers/*/deadline-during-the-upload]
  accept: { journal.inputEnd: clean, journal.cancelled: false }
  intermittent: true

- reason: grpc-status is read with Number(), which makes 0 of empty text. subchannel-call.ts, handleTrailers.
  case: Error Encodings/grpc/malformed-status/empty
  accept: { error.code: ok }

- reason: A message is taken as uncompressed unless its first byte is 1. compression-filter.ts, readMessage.
  case: Response Framing/grpc/unknown-flag
  accept: { error.code: ok }
