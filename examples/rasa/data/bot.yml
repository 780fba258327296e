version: "3.1"

nlu:
  - intent: book
    examples: |
      - table
      - restaurant

rules:
  - rule: Start the form
    steps:
      - intent: book
      - action: table_form
      - active_loop: table_form

  - rule: Confirm once it is full
    condition:
      - active_loop: table_form
    steps:
      - action: table_form
      - active_loop: null
      - slot_was_set:
          - requested_slot: null
      - action: utter_booked
