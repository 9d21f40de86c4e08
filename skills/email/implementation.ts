import { addRecord } from '../office.ts';

/** The mail only reaches an outbox file. */
export function send_email(mail: { to: string; subject: string; body?: string }): { sent: boolean } {
  addRecord('outbox', mail);
  return { sent: true };
}
