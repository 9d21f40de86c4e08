import { type Gate, undecided } from './gate.ts';

/** A server that did not answer may have changed its tools since its snapshot. */
export const mcpGate: Gate = {
  name: 'mcp',
  decide: ({ servers = [] }) =>
    servers.flatMap(({ error }) => (error ? undecided(`a snapshot stood in, as ${error}`) : [])),
};
