name: Error mapping
define:
  - &unknown { id: 00000000-0000-4000-8000-000000000009 }
  - &shipped { id: 00000000-0000-4000-8000-000000000002 }
scenarios:
  - name: an unknown product
    steps:
      - call: CreateOrder
        request: { email: buyer@example.com, items: [{ sku: CUP-404, quantity: 1 }] }
        expect: { code: not_found, errorMessage: no product CUP-404 }

  - name: too little stock comes with a detail
    steps:
      - call: CreateOrder
        request: { email: buyer@example.com, items: [{ sku: MUG-002, quantity: 4 }] }
        expect: { code: resource_exhausted, errorMessage: only 3 of MUG-002 left }

  - name: a shipped order cannot be cancelled
    steps:
      - call: CancelOrder
        request: *shipped
        expect: { code: failed_precondition, errorMessage: the order is shipped }

  - name: a second cancel fails
    steps:
      - call: CreateOrder
        request: { email: buyer@example.com, items: [{ sku: TEA-001, quantity: 1 }] }
        capture: { id: order.id }
      - call: CancelOrder
        request: { id: "${id}" }
      - call: CancelOrder
        request: { id: "${id}" }
        expect: { code: failed_precondition }

  - name: an unforeseen error is hidden
    steps:
      - call: QuoteShipping
        request: { carrier: broken }
        expect: { code: internal, errorMessage: internal error }

  - name: a stream fails before its first message
    steps:
      - call: WatchOrder
        request: *unknown
        expect: { code: not_found, replies: [] }

  - name: an error keeps its code through an in-process call
    steps:
      - call: RepeatOrder
        request: *shipped
        expect: { code: resource_exhausted }
