skills:
  - name: search_tickets
    description: >-
      Find existing support tickets by keyword. Use it to check on a known
      problem. Not for reporting a new one.
    version: 1.0.0
    author: skillgauge
    kind: perception
    risk: read
    trigger_keywords: [tickets, 查工单, 查找工单]
    parameters:
      query: { type: string, required: true, description: Words to search for }
    returns:
      type: object
      required: [tickets]
      properties:
        tickets: { type: array, items: { type: object } }
    fallback: The ticket system is unavailable.

  - name: create_ticket
    description: >-
      Open a new support ticket. Use it to report a new problem. Not for
      looking up existing tickets.
    version: 1.0.0
    author: skillgauge
    kind: action
    risk: write
    trigger_keywords: [open a ticket, new ticket, report a bug, 提工单, 创建工单]
    parameters:
      title: { type: string, required: true, description: The problem in one line }
      priority: { type: string, enum: [low, normal, high], default: normal, description: How urgent it is }
    returns:
      type: object
      required: [ticket]
      properties:
        ticket: { type: string }
    fallback: The ticket was not opened.
