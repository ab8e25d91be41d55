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
    In-process, connect-es 2.4.2 never resumes or returns a handler that is waiting at a yield when its call is cancelled,
    so the interceptors around it never end their span or record their metric. protocol/universal-handler-client.js pipes
    the body without propagateDownStreamError; with that option the handler ends.
  case: shop/Streaming/a watcher leaves
  where: { transport: in-process }
  accept:
    calls[0].journal.cleanedUp: false
    'spans["server shop.v1.ShopService/WatchOrder"]': null
    'metrics["rpc.server.call.duration"]': null
  elsewhere:
    calls[0].journal.cleanedUp: true
