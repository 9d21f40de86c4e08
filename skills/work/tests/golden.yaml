- skill: list_commits
  arguments: { days: 7 }
  result:
    commits: [Fix the login redirect, Add CSV export]
- skill: list_todos
  arguments: {}
  result:
    todos: [Renew the TLS certificate, Review the budget]
