name: Telemetry
scenarios:
  - name: the caller's context stays with the caller
    steps:
      - call: WhoAmI
