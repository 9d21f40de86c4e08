- skill: list_events
  arguments: { period: today }
  result:
    events:
      - { title: Budget review, date: 2027-01-04, time: "10:00" }
- skill: create_event
  arguments: { title: Design review, date: 2027-01-08, time: "14:00" }
  result: { event: E-2027-01-08-1400 }
