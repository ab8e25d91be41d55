services:
  notes:
    schema: proto
    url: ${env:NOTES_URL}
    headers: { authorization: "Bearer ${env:NOTES_TOKEN}" }
    transports: [connect-h1, grpc-web-h1]
    suites: read-only.yaml
