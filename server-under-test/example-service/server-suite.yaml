# One server takes all of these, so none of them leaves a change that a later one could see.
name: Over OTLP
scenarios:
  - name: a network call makes in-process calls
    steps:
      - call: RepeatOrder
        request: { id: 00000000-0000-4000-8000-000000000001 }
        capture: { id: order.id }
      - call: CancelOrder
        request: { id: "${id}" }
        expect: { reply: { order: { state: cancelled } } }

  - name: refusals are traced and counted
    steps:
      - call: GetOrder
        headers: { authorization: null }
        expect: { code: unauthenticated }
      - call: GetOrder
        request: { id: seven }
        expect: { code: invalid_argument }

  - name: streams are traced to their end
    steps:
      - call: ListOrders
        request: { state: shipped }
        expect: { replies: [{ order: { owner: buyer } }] }
      - call: Restock
        headers: { authorization: Bearer admin-example-token }
        requests: [{ item: { sku: CUP-404, quantity: 1 } }]
        expect: { code: not_found }
