description: Requests near the line between two skills. Model-written and model-labelled.
cases:
  - id: mask-needed
    user: Should I wear a mask against the smog in Beijing?
    expect:
      calls:
        - air_quality: { location: &beijing { $oneOf: [Beijing, 北京] } }
  - id: smog-zh
    user: 北京今天有雾霾吗？
    expect:
      calls:
        - air_quality: { location: *beijing }
  - id: safe-to-breathe
    user: Is the air in Jakarta safe for a child with asthma?
    expect: { calls: [air_quality] }
  - id: cold-air
    user: How cold is the air in Helsinki?
    expect: { calls: [query_weather] }
  - id: umbrella
    user: Do I need an umbrella in London?
    expect: { calls: [query_weather] }
  - id: wind-zh
    user: 深圳明天风大吗？
    expect: { calls: [query_weather] }
  - id: free-tomorrow
    user: Am I free tomorrow afternoon?
    expect:
      calls:
        - list_events: { period: tomorrow }
  - id: already-booked
    user: Which meetings are already booked this week?
    expect:
      calls:
        - list_events: { period: this_week }
  - id: relative-date
    user: Put a dentist appointment in my calendar for tomorrow at 3 pm.
    expect:
      calls:
        - create_event: { date: 2027-01-05, time: "15:00" }
  - id: known-problem
    user: Has anyone reported the broken printer yet?
    expect: { calls: [search_tickets] }
  - id: known-problem-zh
    user: 有人报告过登录失败的问题吗？
    expect: { calls: [search_tickets] }
  - id: report-mail-outage
    user: My email client keeps crashing. Report it to support.
    expect:
      calls:
        - oneOf: [create_ticket, [search_tickets, create_ticket]]
  - id: left-to-do
    user: What do I still have to get done?
    expect: { calls: [list_todos] }
  - id: code-changed
    user: What did I change in the code lately?
    expect: { calls: [list_commits] }
  - id: inspect-not-delete
    user: Which columns does data/sales.csv have?
    expect:
      never: [delete_file]
