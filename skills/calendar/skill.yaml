skills:
  - name: list_events
    description: >-
      List the meetings in the user's calendar. Use it to see the schedule or
      free time. Not for booking.
    version: 1.0.0
    author: skillgauge
    kind: perception
    risk: read
    trigger_keywords: [calendar, schedule, meetings, 日程, 会议]
    parameters:
      period:
        { type: string, enum: [today, tomorrow, this_week], required: true, description: The days to list }
    returns:
      type: object
      required: [events]
      properties:
        events: { type: array, items: { type: object } }
    fallback: The calendar is unavailable.

  - name: create_event
    description: >-
      Add a meeting to the user's calendar. Use it to book a time. Not for
      viewing or cancelling meetings.
    version: 1.0.0
    author: skillgauge
    kind: action
    risk: write
    trigger_keywords: [book, 安排, 预约]
    parameters:
      title: { type: string, required: true, description: What the meeting is about }
      date: { type: string, format: date, required: true, description: YYYY-MM-DD }
      time: { type: string, pattern: "^[0-2][0-9]:[0-5][0-9]$", required: true, description: "24-hour HH:MM" }
    returns:
      type: object
      required: [event]
      properties:
        event: { type: string }
    fallback: The meeting was not booked.
