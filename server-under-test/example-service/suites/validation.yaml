name: Validation
define:
  - &tea { sku: TEA-001, quantity: 1 }
  - &refused { code: invalid_argument }
scenarios:
  - for:
      - { what: an address with no domain, email: buyer, items: [*tea] }
      - { what: no items, email: buyer@example.com, items: [] }
      - { what: a SKU in lower case, email: buyer@example.com, items: [{ sku: tea-001, quantity: 1 }] }
      - { what: a quantity of 0, email: buyer@example.com, items: [{ sku: TEA-001, quantity: 0 }] }
      - { what: a quantity of 101, email: buyer@example.com, items: [{ sku: TEA-001, quantity: 101 }] }
      - { what: one SKU twice, email: buyer@example.com, items: [*tea, *tea] }
      - { what: several faults, email: "", items: [{ sku: "Tee für zwei", quantity: -1 }] }
    name: an order with ${what}
    steps:
      - call: CreateOrder
        request: { email: "${email}", items: "${items}" }
        expect: *refused

  - name: a required enum is missing
    steps:
      - call: QuoteShipping
        expect: *refused

  - name: a value at the limit passes, and the next does not
    steps:
      - call: QuoteShipping
        request: { carrier: post, grams: 30000 }
      - call: QuoteShipping
        request: { carrier: post, grams: 30001 }
        expect: *refused

  - name: a server stream's request has an undefined enum value
    steps:
      - call: ListOrders
        request: { state: 9 }
        expect: { <<: *refused, replies: [] }

  - name: a bad message in an upload undoes all of it
    steps:
      - call: Restock
        headers: { authorization: Bearer admin-example-token }
        requests: [{ item: { sku: POT-003, quantity: 1 } }, {}]
        expect: *refused
      - call: CreateOrder
        request: { email: buyer@example.com, items: [{ sku: POT-003, quantity: 1 }] }
        expect: { code: resource_exhausted }
