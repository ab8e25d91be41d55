# Many clients give the headers and trailers of a failed call as one bag, so only a server is held to this.
name: Metadata Blocks
mode: server
subject: Metadata
rule: "gRPC over HTTP/2 and Connect protocol, Custom-Metadata: a value stays in the block that it was put in"
axes: [none]

testCases:
  - name: server-stream/one-name-in-both-on-error
    streamType: server_stream
    requestMessages:
      - responseDefinition:
          responseHeaders: { x-place: header }
          responseData: [{ text: tide is rising }]
          error: { code: aborted, message: the crane has jammed }
          responseTrailers: { x-place: trailer }
