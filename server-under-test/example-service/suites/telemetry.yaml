# Spans and metrics are compared in every scenario of this service. These give them the shapes that are easy to break.
name: Telemetry
scenarios:
  - name: a span's events keep their order
    steps:
      - call: CreateOrder
        request: { email: buyer@example.com, items: [{ sku: TEA-001, quantity: 2 }, { sku: MUG-002, quantity: 1 }] }

  - name: in-process calls are children of the call that makes them
    steps:
      - call: RepeatOrder
        request: { id: 00000000-0000-4000-8000-000000000001 }
        expect: { reply: { order: { items: [{ sku: TEA-001, quantity: 1 }] } } }

  - name: each outcome of a method has its label set
    steps:
      - for:
          - { id: 00000000-0000-4000-8000-000000000001, code: ok }
          - { id: 00000000-0000-4000-8000-000000000009, code: not_found }
          - { id: nine, code: invalid_argument }
        call: GetOrder
        request: { id: "${id}" }
        expect: { code: "${code}" }

  - name: each attempt has its span
    steps:
      - call: QuoteShipping
        request: { carrier: flaky, grams: 5 }

  - name: a refused call is traced with no handler
    steps:
      - call: CreateOrder
        headers: { authorization: Bearer viewer-example-token }
        expect: { code: permission_denied }

  - name: a stream's span lasts to its end
    steps:
      - call: ListOrders
        request: { state: open }
