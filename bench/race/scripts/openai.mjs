import { ask } from './ask.mjs';
import { countPasses, isCall } from './job.mjs';

await countPasses(async ({ user, call }) => isCall(await ask(user), call));
