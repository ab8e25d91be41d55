services:
  outbox:
    schema: gen/outbox/v1/outbox_pb.ts
    server:
      command: ["${node}", --import, tsx, server.ts, "${port}"]
      shared: true
    transports: [connect-h1]
    suites: dispatch.yaml
