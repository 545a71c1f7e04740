import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { editorModel } from '../../../../src/extension/editor-model';
import { chooseNormalizer } from '../../../../src/routing/normalizer';
import { routePrompt } from '../../../../src/routing/route';
import { requestFor, specReply } from '../../../support/small-model';

const REQUEST = requestFor('pls rename retryDelay to pause');

describe('slm-vscode', () => {
  let script;
  before(async () => {
    script = await vscode.extensions.getExtension('fixture.model-provider').activate();
  });

  async function route(model: string, timeoutSeconds = 30) {
    const access = { keys: { anthropic: null, openai: null }, env: {}, agents: [], editorModel };
    const normalizer = await chooseNormalizer({ name: 'slm-vscode', model, timeoutSeconds }, access);
    return routePrompt(REQUEST, {
      normalizer,
      folder: null,
      files: null,
      env: {},
      signal: new AbortController().signal,
    });
  }

  it("routes with the editor's small model, which gets the schema as text", async () => {
    script.replies.push(specReply({ downstream_prompt: 'Update every caller of retryDelay.' }).text);
    const decision = await route('');
    assert.deepEqual([decision.normalizer, decision.brief], ['slm-vscode', 'Update every caller of retryDelay.']);
    assert.equal(decision.smallModel.model, 'fixture-mini');
    assert.match(script.requests.at(-1), /"downstream_prompt":\{"type":"string"\}[\s\S]*pls rename retryDelay/);
  });

  const FAULTS = {
    fails: { model: 'fixture-large', reply: new Error('The quota is spent'), cause: /The quota is spent/ },
    stalls: { model: 'fixture-large', reply: new Promise(() => {}), timeoutSeconds: 1, cause: /did not reply within/ },
    'is not there': { model: 'absent', cause: /no language model called absent/ },
  };
  for (const [fault, { model, reply, timeoutSeconds, cause }] of Object.entries(FAULTS)) {
    it(`passes the prompt through when the model ${fault}`, async () => {
      script.replies = [reply];
      const decision = await route(model, timeoutSeconds);
      assert.deepEqual([decision.route, decision.forward], ['passthrough', REQUEST.prompt]);
      assert.match(decision.failure, cause);
    });
  }
});
