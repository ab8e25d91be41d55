services:
  notes:
    schema: gen/notes/v1/notes_pb.ts
    routes: routes.ts
    transportsModule: transports.ts
    suites: scenarios.yaml
