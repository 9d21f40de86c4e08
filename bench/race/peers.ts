import { join } from 'node:path';
import { type Contender, printedPasses, script, scriptFiles } from './contenders.ts';

export interface PeerSetup {
  /** The folder that holds a folder for each of `PACKAGES`. */
  peers: string;
  node22?: string;
}

const OPENAI = 'openai@6.49';

export const PACKAGES = {
  openai: [OPENAI],
  agentevals: ['agentevals@0.0.7', OPENAI],
  'vitest-evals': ['vitest-evals@0.16.1', 'vitest@4.1', OPENAI],
  promptfoo: ['promptfoo@0.126'],
};

export const PROMPTFOO_WARM = 'promptfoo, warm cache';

export function peersIn({ peers, node22 }: PeerSetup): Contender[] {
  const modules = (name: keyof typeof PACKAGES): string => join(peers, name, 'node_modules');
  return [
    { ...script('openai', 'openai.mjs'), modules: modules('openai') },
    { ...script('agentevals', 'agentevals.mjs'), modules: modules('agentevals') },
    vitestEvals(modules('vitest-evals')),
    ...(node22 ? promptfoo([node22, join(modules('promptfoo'), '.bin/promptfoo')]) : []),
  ];
}

/** Threads without isolation are vitest's fastest pool, and keep all its memory in the measured process. */
function vitestEvals(modules: string): Contender {
  return {
    name: 'vitest-evals',
    kind: 'live',
    modules,
    files(job) {
      const test = {
        include: ['vitest-evals.mjs'],
        pool: 'threads',
        isolate: false,
        maxConcurrency: job.concurrency,
      };
      return { ...scriptFiles(job), 'vitest.config.mjs': `export default ${JSON.stringify({ test })};` };
    },
    command: [process.execPath, join(modules, 'vitest/vitest.mjs'), 'run', '--reporter=dot'],
    passed: printedPasses,
  };
}

const PROMPTFOO_CHECK =
  'output[0].function.name === context.vars.tool && JSON.parse(output[0].function.arguments).query === context.vars.query';

/** It saves no results and draws no table. Live, it does not even fill its cache. */
function promptfoo(program: string[]): Contender[] {
  const command = [...program, 'eval', '--no-write', '--no-table', '--no-progress-bar', '--no-share'];
  const shared: Omit<Contender, 'name' | 'kind' | 'command'> = {
    files: ({ baseUrl, model, concurrency, tools, cases }) => ({
      'promptfooconfig.json': {
        prompts: ['file://prompt.cjs'],
        providers: [{ id: `openai:chat:${model}`, config: { apiBaseUrl: baseUrl, apiKey: 'none', tools } }],
        evaluateOptions: { maxConcurrency: concurrency },
        defaultTest: { assert: [{ type: 'javascript', value: PROMPTFOO_CHECK }] },
        tests: 'file://cases.json',
      },
      'prompt.cjs': 'module.exports = ({ vars }) => vars.user;',
      'cases.json': cases.map(({ user, call }) => ({ vars: { user, tool: call.name, ...call.arguments } })),
    }),
    env: {
      PROMPTFOO_DISABLE_TELEMETRY: '1',
      // Otherwise it renders every text of every tool for each request.
      PROMPTFOO_DISABLE_TEMPLATING: '1',
      PROMPTFOO_DISABLE_UPDATE: '1',
      PROMPTFOO_DISABLE_DEBUG_LOG: '1',
      PROMPTFOO_DISABLE_ERROR_LOG: '1',
    },
    passed: printedPasses,
  };
  return [
    { ...shared, name: 'promptfoo', kind: 'live', command: [...command, '--no-cache'] },
    { ...shared, name: PROMPTFOO_WARM, kind: 'warm', command },
  ];
}
