import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { inspect } from 'node:util';
import { createSandbox, repositoryRoot, type Sandbox } from '../../../support/sandbox';
import { type ScriptedModel, startModel } from '../../../support/scripted-model';
import { type Chat, openChat } from './chat';
import { type Editor, startEditor } from './editor';

/** Claude Code's default permission mode needs a real model, and Codex's default sandbox needs kernel features. */
const AGENT_ARGUMENTS = {
  'promptpilot.claudeArgs': ['--permission-mode', 'manual', '--allowedTools', 'Bash(sh edit.sh),Bash(sh serve.sh)'],
  'promptpilot.codexArgs': ['--sandbox', 'danger-full-access', '--ask-for-approval', 'on-request'],
};

export interface Journey {
  sandbox: Sandbox;
  model: ScriptedModel;
  editor: Editor;
  chat: Chat;
}

/** Opens an editor with the chat view in it, and a scripted model behind the sandbox's agents. */
export async function startJourney({ files = {}, agents = [], name = undefined, settings = {}, ...options } = {}) {
  const sandbox = createSandbox({ files, agents, name });
  const model = await startModel();
  if (agents.length > 0) sandbox.useModel(model);
  const editor = await startEditor(sandbox, { settings: { ...AGENT_ARGUMENTS, ...settings }, ...options });
  return { sandbox, model, editor } as Journey;
}

export async function endJourney({ sandbox, model, editor }: Partial<Journey>) {
  await editor?.close();
  model?.close();
  sandbox?.remove();
}

/** One editor for all the tests of a `describe`. A test that fails leaves a screenshot and its error in out/failures. */
export function useJourney(options: Parameters<typeof startJourney>[0]): Journey {
  const journey = {} as Journey;
  before(async function () {
    this.timeout(180_000);
    Object.assign(journey, await startJourney({ ...options, keepsBrowser: true }));
    journey.chat = await openChat(journey.editor);
  });
  beforeEach(function () {
    this.currentTest.timeout(180_000);
  });
  afterEach(async function () {
    if (!this.currentTest.isFailed()) return;
    const name = this.currentTest.fullTitle().replace(/\W+/g, '-');
    const path = join(repositoryRoot, 'out', 'failures', name);
    journey.model.clearScript();
    await journey.editor.page.screenshot({ path: `${path}.png` });
    writeFileSync(`${path}.txt`, inspect(this.currentTest.err));
  });
  after(() => endJourney(journey));
  return journey;
}
