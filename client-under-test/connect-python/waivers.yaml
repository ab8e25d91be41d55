- reason: >-
    A difference that gRPC allows: the HTTP/2 library under pyqwest limits a block of metadata, and ends the connection
    for one far past the limit ("header_list_way_too_large", in the h2 crate's frame/headers.rs).
  case: Error Contents/text/66000-characters
  where: { transport: grpc-h2 }
  accept: { error.code: unavailable }
  elsewhere: { error.code: failed_precondition }
