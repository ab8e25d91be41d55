# What `npm run conformance` runs. docs/configuration.md describes every key.
clients: [connect-es, grpc-js]
servers: [connect-es, grpc-js]

services:
  shop:
    schema: &shop server-under-test/example-service/gen/shop/v1/shop_pb.ts
    routes: server-under-test/example-service/routes.ts
    suites: server-under-test/example-service/suites
    telemetry: true
    headers: &buyer { authorization: Bearer buyer-example-token }
    normalisers: &orders
      - { id: order.id, reason: an order's id is random }
      - { mask: order.createTime, reason: it is read from the clock }

  shop-plain-client:
    schema: *shop
    routes: server-under-test/example-service/plain-client.ts
    suites: server-under-test/example-service/plain-client-suite.yaml
    telemetry: true

  shop-server:
    schema: *shop
    server:
      folder: server-under-test/example-service
      command: ["${node}", --import, tsx, server.ts, "${port}"]
      ready: { http: /healthz }
      shared: true
    transports: [connect-h1, grpc-h2, grpc-web-h2]
    suites: server-under-test/example-service/server-suite.yaml
    telemetry: true
    headers: *buyer
    normalisers: *orders

  outbox:
    schema: server-under-test/example-outbox/gen/outbox/v1/outbox_pb.ts
    server:
      folder: server-under-test/example-outbox
      command: ["${node}", --import, tsx, server.ts, "${port}"]
      shared: true
    transports: [connect-h1]
    suites: server-under-test/example-outbox/dispatch.yaml
