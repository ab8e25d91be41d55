name: rpc-parity

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  parity:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 26
          cache: npm
      - run: npm ci
      - run: npx rpc-parity run --record rpc-parity.jsonl --html rpc-parity.html
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: rpc-parity
          path: |
            rpc-parity.jsonl
            rpc-parity.html
