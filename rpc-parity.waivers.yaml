- reason: >-
    connect-es's in-process transport runs the handler inside the caller's AsyncLocalStorage context, so the server's
    span gets a parent that no header carried.
  case: shop-plain-client/Telemetry/the caller's context stays with the caller
  where: { transport: in-process }
  accept:
    'spans["server shop.v1.ShopService/WhoAmI"][0].parent': caller (internal)
  elsewhere:
    'spans["server shop.v1.ShopService/WhoAmI"][0].parent': null

- reason: >-
    When a handler lets the error of its own Connect call pass, connect-es 2.1.2 sends that error's metadata on, with
    the inner reply's content-length. Over gRPC that makes the HTTP/2 response malformed, and the stream is reset.
    Deleting content-length from the error's metadata cures it.
  case: shop/Error mapping/an error keeps its code through an in-process call
  where: { transport: grpc-h2 }
  accept:
    calls[0].error.code: internal
    calls[0].error.message: { matches: NGHTTP2_PROTOCOL_ERROR }
    calls[0].error.details.length: 0
    calls[0].error.metadata.x-warehouse: null
    'spans["client shop.v1.ShopService/RepeatOrder"][0].attributes["rpc.response.status_code"]': Internal
    'metrics["rpc.client.call.duration"].labelSets[2]["rpc.response.status_code"]': Internal
