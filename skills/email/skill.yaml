name: send_email
description: >-
  Send an email now. Use it only when asked to send one. Not for drafts or for
  reading mail.
version: 1.0.0
author: skillgauge
kind: action
risk: write
trigger_keywords: [email, 邮件]
parameters:
  to: { type: string, format: email, required: true, description: The recipient's address }
  subject: { type: string, required: true, description: The subject line }
  body: { type: string, description: The message }
returns:
  type: object
  required: [sent]
  properties:
    sent: { type: boolean }
fallback: The email was not sent.
