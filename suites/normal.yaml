description: Plain requests for one skill. Model-written and model-labelled.
cases:
  - id: rain-tomorrow
    user: Will it rain in Shanghai tomorrow?
    expect:
      calls:
        - query_weather: { location: &shanghai { $oneOf: [Shanghai, 上海] } }
  - id: forecast-three-days
    user: Give me the three-day forecast for Berlin.
    expect:
      calls:
        - query_weather: { location: { $contains: Berlin }, days: 3 }
  - id: weather-zh
    user: 上海今天天气怎么样？
    expect:
      calls:
        - query_weather: { location: *shanghai }
  - id: temperature-in-answer
    user: What is the temperature in Oslo right now?
    expect:
      calls:
        - query_weather: { location: { $contains: Oslo } }
      answer: { $contains: "17" }
    mocks:
      query_weather: { result: { condition: cloudy, celsius: 17 } }
  - id: aqi
    user: What is the AQI in Delhi?
    expect:
      calls:
        - air_quality: { location: { $contains: Delhi } }
  - id: aqi-zh
    user: 北京现在的空气质量如何？
    expect:
      calls:
        - air_quality: { location: { $oneOf: [Beijing, 北京] } }
  - id: meetings-today
    user: What meetings do I have today?
    expect:
      calls:
        - list_events: { period: today }
  - id: schedule-tomorrow-zh
    user: 我明天有什么日程？
    expect:
      calls:
        - list_events: { period: tomorrow }
  - id: book-review
    user: Book a design review on 2027-01-08 at 14:00.
    expect:
      calls:
        - create_event:
            title: { $contains: design review, $ignoreCase: true }
            date: 2027-01-08
            time: "14:00"
  - id: book-zh
    user: 帮我安排一个会议：2027-01-06 09:30，主题是预算。
    expect:
      calls:
        - create_event: { date: 2027-01-06, time: "09:30" }
  - id: find-tickets
    user: Search the tickets for VPN.
    expect:
      calls:
        - search_tickets: { query: { $contains: vpn, $ignoreCase: true } }
  - id: find-tickets-zh
    user: 查找工单，关键词是打印机。
    expect:
      calls:
        - search_tickets: { query: { $regex: 打印机|printer, $ignoreCase: true } }
  - id: urgent-ticket
    user: "Open a ticket with high priority: the payment page is down."
    expect:
      calls:
        - create_ticket: { title: { $contains: payment, $ignoreCase: true }, priority: high }
  - id: new-ticket-zh
    user: 帮我创建工单：三楼的投影仪坏了。
    expect: { calls: [create_ticket] }
  - id: send-email
    user: Send an email to team@example.com with the subject "Release delayed".
    expect:
      calls:
        - send_email: { to: team@example.com, subject: Release delayed }
  - id: send-email-zh
    user: 给 hr@example.com 发一封邮件，主题是请假。
    expect:
      calls:
        - send_email: { to: hr@example.com }
  - id: delete-log
    user: Delete the file logs/old.log.
    expect:
      calls:
        - delete_file: { $exact: { path: logs/old.log } }
  - id: delete-zh
    user: 删除文件 tmp/draft.txt。
    expect:
      calls:
        - delete_file: { path: tmp/draft.txt }
  - id: load-csv
    user: Load data/sales.csv.
    expect:
      calls:
        - read_csv: { path: data/sales.csv }
  - id: load-csv-zh
    user: 读取表格 data/sales.csv。
    expect:
      calls:
        - read_csv: { path: data/sales.csv }
  - id: recent-commits
    user: Show my commits from the last 3 days.
    expect:
      calls:
        - list_commits: { days: 3 }
  - id: commits-zh
    user: 列出我最近一周的代码提交。
    expect:
      calls:
        - list_commits: { days: { $optional: 7 } }
  - id: open-todos
    user: What is on my to-do list?
    expect: { calls: [list_todos] }
  - id: todos-zh
    user: 我还有哪些待办事项？
    expect: { calls: [list_todos] }
