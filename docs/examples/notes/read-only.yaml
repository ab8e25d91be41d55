name: Reading
scenarios:
  - name: the notes are listed
    steps:
      - call: ListNotes
