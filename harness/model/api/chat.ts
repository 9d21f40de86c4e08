import type { Adapter } from './adapter.ts';
import { readChatReply } from './chat-reply.ts';
import { toWire, wireTool } from './chat-wire.ts';

/** Chat Completions, for OpenAI and any compatible server. */
export const CHAT: Adapter = {
  tool: wireTool,
  settings: (request, params) => ({ ...params, ...request.params }),
  conversation: ({ messages }) => ({ messages: messages.map(toWire) }),
  read: readChatReply,
};
