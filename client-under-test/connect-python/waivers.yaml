- reason: >-
    A difference that gRPC allows: the HTTP/2 library under pyqwest limits a block of metadata, and ends the connection
    for one far past the limit. The cause is inferred from the error's text, "header_list_way_too_large".
  case: Error Contents/text/66000-characters
  where: { transport: grpc-h2 }
  accept: { error.code: unavailable }
  elsewhere: { error.code: failed_precondition }

- reason: >-
    A reply that cannot be decompressed or parsed is reported as invalid_argument, a code that blames the caller.
    connectrpc/_shared.py, decompress and decode_message, which servers use too.
  case:
    - Compressed Responses/*/not-gzip
    - Compressed Responses/*/wrong-checksum
    - Compressed Responses/*/no-checksum
    - Response Framing/*/undecodable
    - JSON Replies/*/undecodable
  where: { transport: [grpc-h2, grpc-web-h1, grpc-web-h2] }
  accept: { error.code: invalid_argument }

- reason: >-
    A detail whose value is not base64 is kept, since b64decode skips the characters that it does not know.
    connectrpc/_protocol.py, ConnectWireError.from_dict.
  case: Error Encodings/connect/malformed/detail-value-is-not-base64
  accept: { error.details: a.B }

- reason: >-
    An error's details are read without a look at their types, and the exception that a wrong one raises is reported as
    internal, in place of the server's code. connectrpc/_protocol.py, ConnectWireError.from_dict, and _client_shared.py,
    map_error.
  case:
    - Error Encodings/connect/malformed/details-is-an-object
    - Error Encodings/connect/malformed/detail-is-a-string
    - Error Encodings/connect/malformed/detail-is-null
    - Error Encodings/connect/malformed/detail-value-is-an-array
    - Error Encodings/connect/malformed/detail-type-is-a-number
  accept: { error.code: internal }

- reason: >-
    pyqwest decompresses the body before connect-python sees it, and fails on one that is a single empty DATA frame.
    The cause is inferred from its error, since a response that ends with its headers passes.
  case: Client Compression Use/connect/unary/reply-of-no-bytes
  where: { transport: connect-h2 }
  accept: { error.code: unavailable }

- reason: >-
    A string in place of an array is taken for a trailer's one value.
    connectrpc/_response_metadata.py, handle_response_trailers.
  case: Response Framing/connect/end-metadata/value-a-string
  accept: { error.code: ok }
