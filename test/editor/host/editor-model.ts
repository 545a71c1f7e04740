import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { editorModel } from '../../../src/extension/editor-model';
import { chooseNormalizer } from '../../../src/routing/normalizer';
import { routePrompt } from '../../../src/routing/route';
import { specReply } from '../support/replies';

const REQUEST = {
  prompt: 'pls rename retryDelay to pause',
  clarification: null,
  attachments: [],
  history: [],
  lastMessage: null,
  standingConstraints: [],
  activeFile: null,
  autonomous: false,
  letSlmAnswer: false,
};

describe('slm-vscode', () => {
  let script;
  before(async () => {
    script = await vscode.extensions.getExtension('fixture.model-provider').activate();
  });

  async function route(model: string) {
    const access = { keys: { anthropic: null, openai: null }, env: {}, agents: [], editorModel };
    const normalizer = await chooseNormalizer({ name: 'slm-vscode', model }, access);
    return routePrompt(REQUEST, {
      normalizer,
      folder: null,
      files: null,
      env: {},
      signal: new AbortController().signal,
    });
  }

  it("routes with the editor's model", async () => {
    script.replies.push(specReply({ downstream_prompt: 'Rename retryDelay to pause.' }).text);
    const decision = await route('fixture-mini');
    assert.deepEqual([decision.normalizer, decision.forward], ['slm-vscode', 'Rename retryDelay to pause.']);
    assert.ok(script.requests.at(-1).includes(REQUEST.prompt));
  });

  it('passes the prompt through when the model fails or is not there', async () => {
    script.replies.push(new Error('The quota is spent'));
    for (const [model, cause] of [
      ['fixture-mini', /The quota is spent/],
      ['absent', /called absent/],
    ]) {
      const decision = await route(model);
      assert.deepEqual([decision.route, decision.forward], ['passthrough', REQUEST.prompt]);
      assert.match(decision.failure, cause);
    }
  });
});
