- arguments: { to: team@example.com, subject: Hello }
  result: { sent: true }
