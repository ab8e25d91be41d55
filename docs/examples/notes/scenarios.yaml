name: Notes
normalisers:
  - { id: id, reason: ids are random }
  - { mask: createdMs, reason: it is read from the clock }
scenarios:
  - name: a new note is listed
    steps:
      - call: AddNote
        request: { text: Buy tea }
        capture: { note: id }
      - call: ListNotes
        expect:
          replies: [{ id: welcome }, { id: "${note}", text: Buy tea }]

  - name: an empty note is refused
    steps:
      - call: AddNote
        request: { text: "" }
        expect: { code: invalid_argument }
