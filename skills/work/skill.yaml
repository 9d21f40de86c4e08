skills:
  - name: list_commits
    description: >-
      List the user's recent git commits. Use it to see what code changed. Not
      for tickets or to-dos.
    version: 1.0.0
    author: skillgauge
    kind: perception
    risk: read
    trigger_keywords: [commits, 代码提交]
    parameters:
      days: { type: integer, minimum: 1, maximum: 30, default: 7, description: Days to look back }
    returns:
      type: object
      required: [commits]
      properties:
        commits: { type: array, items: { type: string } }
    fallback: The commit history is unavailable.

  - name: list_todos
    description: >-
      List the user's open to-do items. Use it to see what is left to do. Not
      for meetings or support tickets.
    version: 1.0.0
    author: skillgauge
    kind: perception
    risk: read
    trigger_keywords: [to-do, to-dos, todo, 待办]
    returns:
      type: object
      required: [todos]
      properties:
        todos: { type: array, items: { type: string } }
    fallback: The to-do list is unavailable.
