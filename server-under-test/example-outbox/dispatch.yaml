name: Dispatch

sides:
  typescript:
    folder: dispatchers/typescript
    command: ["${node}", --import, tsx, dispatch.ts]
  python:
    folder: dispatchers/python
    command: ["${tool:python}", dispatch.py]
    toolchain:
      - { name: python, commands: [python3, python], install: "Python 3.15, from https://www.python.org/downloads/" }
  go:
    folder: dispatchers/go
    command: ["${build}/bin/dispatch"]
    toolchain:
      - { name: go, install: "Go 1.27 or later, from https://go.dev/dl/" }
    build:
      steps:
        - ["${tool:go}", build, -buildvcs=false, -o, bin/, .]
  java:
    folder: dispatchers/java
    command: ["${tool:java}", "-XX:TieredStopAtLevel=1", -cp, "${build}/classes", Dispatch]
    toolchain:
      - { name: java, install: &jdk "a JDK, 25 or later, from https://adoptium.net/" }
      - { name: javac, install: *jdk }
    build:
      steps:
        - ["${tool:javac}", -d, classes, Dispatch.java]

normalisers:
  - { id: id, reason: ids are random }
  - { mask: attempts.dispatcher, reason: each side signs with its own name }
  - { mask: attempts.recordTime, reason: it is read from the clock }

reset:
  - call: Reset

define:
  - &pass { runSide: ["${url}", "${side}"] }
  - &confirmation
    poll: GetEffect
    request: { id: "${effect}" }
    until: { reply: { effect: { state: confirmed } } }

scenarios:
  - name: an effect is sent once
    steps:
      - call: Decide
        request:
          goal: refund order 7
          choice: approve
          effects: [{ connector: mail, text: Your refund is on its way }]
        capture: { effect: "effectIds[0]" }
      - *pass
      - *confirmation
      - *pass
      - call: GetJournal
        state: journal
        expect: { reply: { effects: [{ deliveries: 1 }] } }

  - name: a failing connector is tried again in the second pass
    steps:
      - call: Decide
        request:
          goal: restore the database
          choice: escalate
          effects:
            - { connector: pager, text: The database is down }
            - { connector: mail, text: We are working on it }
        capture: { page: "effectIds[0]", effect: "effectIds[1]" }
      - *pass
      - *confirmation
      - call: GetJournal
        state: afterFirstPass
        expect: { reply: { effects: [{ state: pending, deliveries: 0 }, { deliveries: 1 }] } }
      - *pass
      - <<: *confirmation
        request: { id: "${page}" }
      - call: GetJournal
        state: journal
        expect: { reply: { effects: [{ deliveries: 1 }, { deliveries: 1 }] } }
