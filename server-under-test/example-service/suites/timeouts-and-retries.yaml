name: Timeouts and retries
scenarios:
  - name: a quick answer is within the server's limit
    steps:
      - call: QuoteShipping
        request: { carrier: post, grams: 250 }
        expect: { reply: { cents: 325 } }

  - name: the server's own limit fires
    steps:
      - call: QuoteShipping
        request: { carrier: slow }
        expect: { code: deadline_exceeded, errorMessage: no answer in 100 ms }

  - name: the caller's deadline reaches the handler
    steps:
      - call: WhoAmI
        timeoutMs: 60000

  - name: the third attempt succeeds
    steps:
      - call: QuoteShipping
        request: { carrier: flaky, grams: 1000 }
        expect: { reply: { cents: 400 } }

  - name: each call has three attempts of its own
    steps:
      - for: 2
        call: QuoteShipping
        request: { carrier: flaky }

  - name: retries give up
    steps:
      - call: QuoteShipping
        request: { carrier: down }
        expect: { code: unavailable, errorMessage: the carrier is not answering }

  - name: another error is not retried
    steps:
      - call: GetOrder
        request: { id: 00000000-0000-4000-8000-000000000009 }
        expect: { code: not_found }
