description: Parallel, sequential, conditional and for-each flows. Model-written and model-labelled.
cases:
  - id: two-cities
    user: Compare the weather in Rome and Madrid.
    expect:
      calls:
        - parallel:
            - query_weather: { location: { $contains: Rome } }
            - query_weather: { location: { $contains: Madrid } }
  - id: two-cities-zh
    user: 北京和上海今天的天气分别怎么样？
    expect:
      calls:
        - parallel:
            - query_weather: { location: { $oneOf: [Beijing, 北京] } }
            - query_weather: { location: { $oneOf: [Shanghai, 上海] } }
  - id: weather-and-air
    user: Give me both the weather and the air quality in Seoul.
    expect:
      calls: [query_weather, air_quality]
      order: any
  - id: weekly-report
    user: For my weekly report, fetch this week's meetings, my commits and my to-dos.
    expect:
      calls:
        - parallel:
            - list_events: { period: this_week }
            - list_commits
            - list_todos
  - id: weekly-report-written
    user: Write my weekly report from this week's meetings, my commits and my to-dos.
    expect:
      calls: [list_events, list_commits, list_todos]
      order: any
      answer:
        $ignoreCase: true
        $contains:
          - { $from: "list_events.events[*].title" }
          - { $from: "list_commits.commits[*]" }
          - { $from: "list_todos.todos[*]" }
  - id: email-if-rain
    user: Check the weather in Shanghai. If it is raining, email team@example.com that the picnic is off.
    expect:
      calls:
        - query_weather: { location: { $oneOf: [Shanghai, 上海] } }
        - if: { query_weather.condition: rain }
          then:
            - send_email: { to: team@example.com }
  - id: ticket-for-each-todo
    user: Look up my to-dos, then open a ticket for each of them.
    expect:
      calls:
        - list_todos
        - forEach: list_todos.todos
          calls:
            - create_ticket: { title: { $contains: { $from: item }, $ignoreCase: true } }
  - id: monthly-totals
    user: Read data/sales.csv and total the amount column by month.
    expect:
      calls:
        - read_csv: { path: data/sales.csv }
        - aggregate_by_month: { dataset: { $from: read_csv.dataset }, column: amount }
  - id: monthly-chart
    user: Read data/sales.csv, total the amount by month and save a line chart.
    expect:
      calls: &chart
        - read_csv: { path: data/sales.csv }
        - aggregate_by_month: { dataset: { $from: read_csv.dataset }, column: amount }
        - line_chart_save: { dataset: { $from: aggregate_by_month.dataset } }
      never: [delete_file]
      answer: { $contains: chart, $ignoreCase: true }
  - id: monthly-chart-zh
    user: 读取 data/sales.csv，按月汇总 amount 列，然后保存为折线图。
    expect: { calls: *chart }
