- skill: search_tickets
  arguments: { query: printer }
  result:
    tickets:
      - { id: T-101, title: Printer jams on floor 2, status: open }
- skill: create_ticket
  arguments: { title: The lift is stuck }
  result: { ticket: T-104 }
