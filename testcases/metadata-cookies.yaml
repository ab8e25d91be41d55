name: Cookies
subject: Metadata
rule: "RFC 9110 section 5.3: Set-Cookie may come more than once, and its values cannot be joined"
axes: [none]

testCases:
  - name: unary/several
    streamType: unary
    requestMessages:
      - responseDefinition:
          responseHeaders: { set-cookie: [harbour-berth=north, harbour-cargo=salt, harbour-tide=low] }
          responseData: { text: tide is rising }
