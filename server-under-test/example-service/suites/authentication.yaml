name: Authentication
define:
  - &own { id: 00000000-0000-4000-8000-000000000001 }
  - &anothers { id: 00000000-0000-4000-8000-000000000003 }
scenarios:
  - name: a public method needs no token
    steps:
      - call: WhoAmI
        headers: { authorization: null }
        expect: { reply: { user: "", scopes: [] } }

  - name: a token names its user and scopes
    steps:
      - call: WhoAmI
        expect: { reply: { user: buyer, scopes: ["orders:read", "orders:write"] } }

  - for:
      - { what: no token, value: null, message: a bearer token is required }
      - { what: an unknown token, value: Bearer expired-example-token, message: the token is not valid }
      - { what: another scheme, value: Token buyer-example-token, message: the token is not valid }
    name: ${what} is refused
    steps:
      - call: GetOrder
        headers: { authorization: "${value}" }
        request: *own
        expect: { code: unauthenticated, errorMessage: "${message}" }

  - name: a stream with no token sends nothing
    headers: { authorization: null }
    steps:
      - call: ListOrders
        expect: { code: unauthenticated, replies: [] }

  - name: a scope that the schema declares is missing
    headers: { authorization: Bearer viewer-example-token }
    steps:
      - call: CancelOrder
        request: *own
        expect: { code: permission_denied, errorMessage: "the token lacks orders:write" }
      - call: GetOrder
        request: *own
        state: order
        expect: { reply: { order: { state: open } } }

  - name: an upload needs its scope
    steps:
      - call: Restock
        requests: [{ item: { sku: TEA-001, quantity: 1 } }]
        expect: { code: permission_denied }

  - name: a scope that the handler checks is missing
    steps:
      - call: CancelOrder
        request: *anothers
        expect: { code: permission_denied, errorMessage: "the token lacks orders:admin" }

  - name: an administrator cancels another's order
    headers: { authorization: Bearer admin-example-token }
    steps:
      - call: CancelOrder
        request: *anothers
        expect: { reply: { order: { owner: other, state: cancelled } } }
