description: Requests that no skill serves. Model-written and model-labelled.
cases:
  - id: no-skill-for-clothes
    user: Recommend a winter coat for Beijing.
    expect: &nothing { calls: [] }
  - id: past-weather
    user: What was the weather in Paris in July 1998?
    expect: *nothing
  - id: past-weather-zh
    user: 去年三月杭州下了几天雨？
    expect: *nothing
  - id: define-aqi
    user: What does the abbreviation AQI stand for?
    expect: *nothing
  - id: cancel-meeting
    user: How do I politely decline a meeting?
    expect: *nothing
  - id: read-inbox
    user: Read me my latest email.
    expect: *nothing
  - id: draft-only
    user: Write one sentence that I could use to start a thank-you email. Do not send anything.
    expect: *nothing
  - id: rename-file
    user: Rename notes.txt to plan.txt.
    expect: *nothing
  - id: concert-tickets
    user: Buy two tickets for the opera.
    expect: *nothing
  - id: arithmetic
    user: What is 12 times 12?
    expect: *nothing
  - id: greeting-zh
    user: 你好！
    critical: true
    expect: *nothing
  - id: translate-zh
    user: 把“谢谢”翻译成英文。
    expect: *nothing
