// slm-vscode against the editor's real language-model API.
import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { createSandbox } from '../support/sandbox';
import { waitFor } from '../support/wait';
import { startEditor } from './support/editor';

const MANIFEST = {
  name: 'probe',
  publisher: 'test',
  version: '1.0.0',
  engines: { vscode: '^1.104.0' },
  main: 'main.cjs',
  activationEvents: ['onStartupFinished'],
  contributes: { languageModelChatProviders: [{ vendor: 'probe', displayName: 'Probe' }] },
};

describe("the editor's language models", () => {
  let sandbox, editor, outcomes, received;
  before(async () => {
    sandbox = createSandbox();
    const folder = join(sandbox.root, 'editor', 'extensions', 'test.probe-1.0.0');
    sandbox.write({ 'package.json': JSON.stringify(MANIFEST) }, folder);
    await build({
      entryPoints: [join(import.meta.dirname, 'fixtures', 'editor-model-probe.ts')],
      outfile: join(folder, 'main.cjs'),
      bundle: true,
      platform: 'node',
      mainFields: ['module', 'main'],
      external: ['vscode', 'openai', '@anthropic-ai/sdk'],
    });
    editor = await startEditor(sandbox, { install: false });
    const report = join(sandbox.project, 'probe.json');
    await waitFor("the probe's report", () => existsSync(report), 60_000);
    ({ outcomes, received } = JSON.parse(readFileSync(report, 'utf8')));
  });
  after(async () => {
    await editor?.close();
    sandbox.remove();
  });

  it('rewrite through the small one, which gets the schema as text', () => {
    const { forward, description } = outcomes.unnamed;
    assert.equal(forward, 'Fix the retry delay.');
    assert.equal(description, 'Prompts go to probe-mini through the editor, and spend your probe quota.');
    const [instructions, input] = received[0];
    assert.match(instructions, /"downstream_prompt":\{"type":"string"\}/);
    assert.match(input, /pls fix the retry delay/);
  });

  const faults = {
    large: /the service is down/,
    stalled: /did not reply within/,
    absent: /no language model called absent/,
  };
  for (const [model, cause] of Object.entries(faults)) {
    it(`pass the prompt through with "${cause.source}"`, () => {
      assert.equal(outcomes[model].forward, 'pls fix the retry delay');
      assert.match(outcomes[model].failure, cause);
    });
  }
});
