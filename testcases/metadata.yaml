name: Metadata Values
subject: Metadata
rule: >-
  gRPC over HTTP/2 and Connect protocol, Custom-Metadata: each name keeps its values and their order,
  in the block that it was put in
axes: [none]

define:
  - &data { text: tide is rising }
  - &half half_duplex_bidi_stream
  - &jam { code: aborted, message: the crane has jammed }

testCases:
  # Each set goes up as request headers, and comes back as headers and as trailers. Connect carries the trailers of a
  # unary call in headers and those of a stream in JSON, so both are tried.
  - for:
      - { kind: unary, replies: *data, level: must }
      - { kind: server-stream, replies: [*data], level: must }
    each:
      for:
        - { what: repeated, suffix: "", values: [three, one, two, one] }
        - { what: many-values, suffix: "", values: [{ for: 20, each: "v${i}" }] }
        - { what: punctuation, suffix: "", values: "!\"#$%&'()*+-./:;<=>?@[\\]^_`{|}~" }
        - { what: colons-and-spaces, suffix: "", values: "at: 12:30  MiXed  Case" }
        - { what: percent-signs, suffix: "", values: "100%25 %41 a+b %" }
        - { what: long, suffix: "", values: { repeat: "0123456789", times: 200 } }
        - { what: odd-name, suffix: _0.9-trailer-bin-x, values: "not base64!" }
        # One, two and three bytes past a group, and the two characters in which the base64 alphabets differ.
        - { what: binary, suffix: -bin, values: "AAECgP/+++8KDSw" }
        - { what: binary-repeated, suffix: -bin, values: [/w, AAA, +/+/] }
        # The grammar asks for one character or more, and lets a receiver drop any other valid HTTP value.
        - { what: empty, suffix: "", values: "", level: parity }
        - { what: empty-binary, suffix: -bin, values: "", level: should }
      name: ${kind}/${what}
      level: ${level}
      streamType: ${kind}
      requestHeaders: { "x-up${suffix}": "${values}" }
      requestMessages:
        - responseDefinition:
            responseHeaders: { "x-first${suffix}": "${values}" }
            responseData: ${replies}
            responseTrailers: { "x-last${suffix}": "${values}" }

  - name: unary/many-names
    streamType: unary
    requestHeaders: [{ for: 25, name: "x-up-${i}", value: ["${i}"] }]
    requestMessages:
      - responseDefinition:
          responseHeaders: [{ for: 25, name: "x-first-${i}", value: ["${i}"] }]
          responseData: *data
          responseTrailers: [{ for: 25, name: "x-last-${i}", value: ["${i}"] }]

  - name: server-stream/one-character
    streamType: server_stream
    requestHeaders: { u: "1" }
    requestMessages:
      [{ responseDefinition: { responseHeaders: { h: "2" }, responseData: [*data], responseTrailers: { t: "3" } } }]

  - name: unary/names-without-x
    streamType: unary
    requestHeaders: { constructor: up, harbour: up }
    requestMessages:
      - responseDefinition:
          responseHeaders: { berth: first }
          responseData: *data
          responseTrailers: { cargo: last }

  # A unary Connect call adds this prefix to the names of trailers, and takes it off once.
  - name: unary/trailer-named-like-one
    streamType: unary
    requestMessages: [{ responseDefinition: { responseData: *data, responseTrailers: { trailer-x-last: salt } } }]

  - for:
      - { kind: unary, type: unary, replies: *data }
      - { kind: client-stream, type: client_stream, replies: *data }
      - { kind: server-stream, type: server_stream, replies: [*data] }
      - { kind: half-duplex, type: *half, replies: [*data] }
    name: ${kind}/one-name-in-every-block
    streamType: ${type}
    requestHeaders: { x-place: request }
    requestMessages:
      - responseDefinition:
          responseHeaders: { x-place: header }
          responseData: ${replies}
          responseTrailers: { x-place: trailer }

  - name: unary/binary-on-error
    streamType: unary
    requestMessages: [{ responseDefinition: { error: *jam, responseTrailers: { x-last-bin: [/w, +/+/] } } }]

  - name: server-stream/blocks-apart-on-error
    streamType: server_stream
    requestMessages:
      - responseDefinition:
          responseHeaders: { x-first: header, x-first-bin: AAE }
          responseData: [*data]
          error: *jam
          responseTrailers: { x-last: trailer, x-last-bin: /w }

  # Libraries give the metadata of such an error as one bag, and nothing says how the two values meet in it.
  - name: unary/header-and-trailer-of-one-name-on-error
    level: parity
    streamType: unary
    requestMessages:
      - responseDefinition:
          responseHeaders: { x-place: header }
          error: *jam
          responseTrailers: { x-place: trailer }

  # Servers may limit the size of headers.
  - name: unary/20-kB-request-header
    level: parity
    streamType: unary
    requestHeaders: { x-up: { repeat: x, times: 20000 } }
    requestMessages: [{ responseDefinition: { responseData: *data } }]
