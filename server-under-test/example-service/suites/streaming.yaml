name: Streaming
define:
  - &admin { authorization: Bearer admin-example-token }
scenarios:
  - name: replies keep their order
    steps:
      - call: ListOrders
        expect:
          replies:
            - order: { items: [{ sku: TEA-001 }] }
            - order: { items: [{ sku: POT-003 }] }
            - order: { items: [{ sku: MUG-002 }] }

  - name: an empty stream has its trailer
    steps:
      - call: ListOrders
        request: { state: cancelled }
        expect: { replies: [] }

  - name: a new order is listed last
    steps:
      - call: CreateOrder
        request: { email: buyer@example.com, items: [{ sku: MUG-002, quantity: 3 }] }
        capture: { id: order.id }
      - call: ListOrders
        state: orders
        expect: { reply: { order: { id: "${id}" } } }

  - name: watching a closed order ends at once
    steps:
      - call: WatchOrder
        request: { id: 00000000-0000-4000-8000-000000000002 }
        expect: { replies: [{ order: { state: shipped } }] }

  - name: a watcher leaves
    steps:
      - call: WatchOrder
        request: { id: 00000000-0000-4000-8000-000000000001 }
        cancelAfter: 1
        expect: { code: canceled, replies: [{ order: { state: open } }] }

  - name: an empty upload
    headers: *admin
    steps:
      - call: Restock
        requests: []
        expect: { reply: { unitsAdded: 0 } }

  - name: an upload of twenty messages
    headers: *admin
    steps:
      - call: Restock
        requests:
          - for: 20
            item: { sku: POT-003, quantity: "${i}" }
        expect: { reply: { unitsAdded: 210 } }

  - name: each question gets its answer
    steps:
      - call: CheckStock
        requests: [{ sku: TEA-001 }, { sku: POT-003 }]
        expect: { replies: [{ available: 50 }, { available: 0 }] }

  - name: an error follows some answers
    steps:
      - call: CheckStock
        requests: [{ sku: MUG-002 }, { sku: CUP-404 }]
        expect: { code: not_found, replies: [{ available: 3 }] }
