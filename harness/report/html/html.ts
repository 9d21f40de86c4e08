import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import type { Run } from '../../record/run.ts';
import { headline } from '../headline.ts';
import { frame } from './frame.ts';
import { html, Markup } from './markup.ts';
import { serialisePage } from './page.ts';

export const HTML_FILE = 'index.html';

/** One file that loads nothing. `invocation` is the words that start a run, for rerun commands. */
export function* htmlReport(run: Run, { invocation }: { invocation: string[] }): Generator<string> {
  const [script, style] = [asset('#html-script'), asset('#html-style')];
  const policy = `default-src 'none'; script-src '${hashOf(script)}'; style-src '${hashOf(style)}'; img-src data:; base-uri 'none'; form-action 'none'`;
  // The empty icon keeps a browser from asking a server for one.
  yield html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${headline(run)} · skillgauge</title>
<link rel="icon" href="data:,">
<style>${style}</style>
</head>
<body>
${frame({ run, invocation })}
<script type="application/json" id="page">`.source;
  yield* serialisePage({ run, invocation });
  yield html`</script>
<script>${script}</script>
</body>
</html>
`.source;
}

function asset(name: string): Markup {
  return new Markup(readFileSync(createRequire(import.meta.url).resolve(name), 'utf8'));
}

function hashOf({ source }: Markup): string {
  return `sha256-${createHash('sha256').update(source).digest('base64')}`;
}
