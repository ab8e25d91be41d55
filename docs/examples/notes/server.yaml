services:
  notes:
    schema: proto
    server:
      command: ["${node}", --import, tsx, server.ts]
      env: { PORT: "${port}" }
    transports: [connect-h1, grpc-web-h1]
    suites: scenarios.yaml
