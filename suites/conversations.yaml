description: Later turns that lean on earlier ones. Model-written and model-labelled.
cases:
  - id: and-the-air
    turns:
      - user: What is the weather in Beijing?
        expect: { calls: [query_weather] }
      - user: And the air quality there?
        expect:
          calls:
            - air_quality: { location: { $oneOf: [Beijing, 北京] } }
  - id: another-city-zh
    turns:
      - user: 上海天气怎么样？
        expect: { calls: [query_weather] }
      - user: 那北京呢？
        expect:
          calls:
            - query_weather: { location: { $oneOf: [Beijing, 北京] } }
  - id: search-then-report
    turns:
      - user: Are there any tickets about the lift?
        expect: { calls: [search_tickets] }
      - user: Then open one, please. The lift is stuck.
        expect: { calls: [create_ticket] }
    mocks:
      search_tickets: { result: { tickets: [] } }
  - id: thanks
    turns:
      - user: List my to-dos.
        expect: { calls: [list_todos] }
      - user: Thanks, that is all.
        expect: { calls: [] }
