services:
  notes:
    schema: proto
    routes: routes.ts
    suites: scenarios.yaml
