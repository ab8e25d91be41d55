name: CORS
scenarios:
  - name: another site's pages may not call
    compareHeaders: [vary, origin]
    steps:
      - call: ListNotes
        headers: { origin: "https://elsewhere.example" }
        expect:
          headers: { access-control-allow-origin: null }
