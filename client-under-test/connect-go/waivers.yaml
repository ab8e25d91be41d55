# Paths are in the module connectrpc.com/connect/v2.

- reason: >-
    While the request stream is open, a blocked Receive does not watch its context, so a deadline is noticed only when
    the server next sends. connecthttp/duplex_http_call.go, Read, checks the context only before it reads the body.
  case: Timeouts/bidi-stream/full-duplex
  where: { server: reference }
  accept: { journal.inputEnd: failed }
  elsewhere: { journal.inputEnd: null }
