name: Interceptors
define:
  - &order [client-outer, client-inner, server-outer, server-inner]
scenarios:
  - name: the client's run before the server's, outermost first
    steps:
      - call: WhoAmI
        expect: { reply: { interceptors: *order } }

  - name: each call starts a new trail
    steps:
      - for: 2
        call: WhoAmI
        expect: { reply: { interceptors: *order } }

  - name: a header that the caller sets is added to
    steps:
      - call: WhoAmI
        headers: { x-trail: caller }
        expect: { reply: { interceptors: [caller, client-outer, client-inner, server-outer, server-inner] } }

  - name: they sign the headers of a server stream
    steps:
      - call: ListOrders
        request: { state: shipped }

  - name: they sign the headers of a client stream
    steps:
      - call: Restock
        headers: { authorization: Bearer admin-example-token }
        requests: [{ item: { sku: TEA-001, quantity: 1 } }]

  - name: authentication goes before validation
    steps:
      - call: GetOrder
        headers: { authorization: null }
        request: { id: not a uuid }
        expect: { code: unauthenticated }

  - name: the handler's headers and trailers pass through
    steps:
      - call: CreateOrder
        request: { email: buyer@example.com, items: [{ sku: TEA-001, quantity: 1 }] }
        capture: { warehouse: { header: x-warehouse }, count: { header: x-item-count } }
