# What `npm run conformance` runs. docs/configuration.md describes every key.
clients: [connect-es, grpc-js]
servers: [connect-es, grpc-js]
