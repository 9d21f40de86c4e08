import { spawn } from 'node:child_process';
import { killWithParent } from './kill-with-parent.ts';

// The entry point of a process that stands in for a stdio MCP server. The MCP client ends only the process that it
// started, which is often npx or a shell. Here the server gets a process group, which ends however this process does.

const CHECK_MS = 250;

const [command = '', ...args] = process.argv.slice(2);
const server = spawn(command, args, { detached: true, stdio: 'inherit' });
killWithParent(server);
server.on('exit', (code) => process.exit(code ?? 1));
server.on('error', ({ message }) => {
  console.error(message);
  process.exit(1);
});

const harness = process.ppid;
setInterval(() => process.ppid === harness || process.exit(1), CHECK_MS);
