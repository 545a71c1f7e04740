import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { dayFiles } from '../../../src/telemetry/log/files';
import { stateFolder } from '../../../src/workspace/state-folder';
import { ALLOWED, prpt } from '../../support/prpt';
import { createSandbox } from '../../support/sandbox';
import { startModel } from '../../support/scripted-model';

const FORMS = ['password: §', 'API key: §', 'My API key is §', 'password "§"', 'STRIPE_KEY=§', 'SECRET_KEY_BASE=§'];
const secretOf = (index) => `hunter22x${index}q7Zk`;

describe('a secret in a prompt', () => {
  it('reaches the agent, and neither the small model, the log nor the handoff', async () => {
    const [box, model] = [createSandbox({ agents: ['claude'] }), await startModel()];
    try {
      box.useModel(model);
      const prompt = [
        'Fix the login in auth.js.',
        ...FORMS.map((form, index) => form.replace('§', secretOf(index))),
      ].join('\n');
      // Agents repeat a secret without its label.
      model.script({ text: `I logged in with ${secretOf(0)} and it works.` });
      const options = ['--normalizer', 'slm-anthropic-v2'];
      await prpt(box, [...options, ...ALLOWED.claude, prompt]);
      await prpt(box, [...options, '--dry-run', 'Add a test for that login in auth.test.js']);
      await prpt(box, ['checkpoint', ...options]);

      for (const index of FORMS.keys()) assert.ok(model.requests[0].userText.includes(secretOf(index)));
      const kept = {
        'the small model': model.smallRequests.map(({ raw }) => raw).join('\n'),
        'the log': dayFiles(stateFolder(box.project, box.env))
          .map(({ path }) => readFileSync(path, 'utf8'))
          .join(''),
        'the handoff': readFileSync(join(box.project, 'handoff.md'), 'utf8'),
      };
      for (const text of Object.values(kept)) assert.match(text, /Fix the login/);
      assert.deepEqual(
        Object.entries(kept).flatMap(([name, text]) =>
          (text.match(/.{0,60}hunter22x/g) ?? []).map((hit) => `${name}: ${hit}`),
        ),
        [],
      );
    } finally {
      model.close();
      box.remove();
    }
  });
});
