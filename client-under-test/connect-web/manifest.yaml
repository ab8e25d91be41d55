name: connect-web
version: 2.4.2
command: ["${node}", "${package}/dist/client-under-test/connect-web.js", "${tool:chromium}", "${build}"]
toolchain:
  - name: chromium
    commands: [chromium, chromium-browser, google-chrome, google-chrome-stable, chrome]
    install: "https://www.chromium.org/getting-involved/download-chromium/"
  - { name: npm, install: "https://nodejs.org/en/download" }
build:
  inputs: [../shared/playwright]
  directory: ../shared/playwright
  steps:
    - ["${tool:npm}", ci, --ignore-scripts, --no-audit, --no-fund]
features:
  versions: [HTTP_VERSION_1, HTTP_VERSION_2]
  protocols: [PROTOCOL_CONNECT, PROTOCOL_GRPC_WEB]
  codecs: [CODEC_PROTO, CODEC_JSON]
  supportsMessageReceiveLimit: false
  compressions: [COMPRESSION_IDENTITY]
  streamTypes: [STREAM_TYPE_UNARY, STREAM_TYPE_SERVER_STREAM]
  supportsH2c: false
  supportsTrailers: false
cannotRun:
  - case: Server Certificate Checks/**
    reason: certificates are the browser's to check, and the program turns that off
  - case: Cookies/**
    reason: a browser hides Set-Cookie from its pages
