import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { inspect } from 'node:util';
import { createSandbox, repositoryRoot, type Sandbox } from '../../../support/sandbox';
import { type ScriptedModel, startModel } from '../../../support/scripted-model';
import { waitFor } from '../../../support/wait';
import { type Chat, openChat, reaches } from './chat';
import { type Editor, startEditor } from './editor';
import { heldReply } from './replies';

/** Claude Code's default permission mode needs a real model, and Codex's default sandbox needs kernel features. */
const AGENT_ARGUMENTS = {
  'promptpilot.claudeArgs': ['--permission-mode', 'manual', '--allowedTools', 'Bash(sh edit.sh),Bash(sh serve.sh)'],
  'promptpilot.codexArgs': ['--sandbox', 'danger-full-access', '--ask-for-approval', 'on-request'],
};
const TIMEOUT_MS = 240_000;

export interface Journey {
  sandbox: Sandbox;
  model: ScriptedModel;
  editor: Editor;
  chat: Chat;
}

/** Opens an editor, with a scripted model behind the sandbox's agents. */
export async function startJourney({ files = {}, agents = [], name = undefined, settings = {}, ...options } = {}) {
  const { hasKey = agents.length > 0, ...editorOptions } = options;
  const sandbox = createSandbox({ files, agents, name });
  const model = await startModel();
  if (hasKey) sandbox.useModel(model);
  const editor = await startEditor(sandbox, { settings: { ...AGENT_ARGUMENTS, ...settings }, ...editorOptions });
  return { sandbox, model, editor } as Journey;
}

export async function endJourney({ sandbox, model, editor }: Partial<Journey>) {
  await editor?.close();
  model?.close();
  sandbox?.remove();
}

/**
 * Gives each test of a `describe` its own home, project, model and editor, with the chat open unless `opensChat` is
 * false. A test that fails leaves its error and a picture of each window in out/failures.
 */
export function useJourney({ opensChat = true, ...options } = {}) {
  const journey = {} as Journey;

  beforeEach(async function () {
    this.timeout(TIMEOUT_MS);
    this.currentTest.timeout(TIMEOUT_MS);
    Object.assign(journey, { sandbox: null, model: null, editor: null, chat: null });
    try {
      Object.assign(journey, await startJourney({ ...options, keepsBrowser: true }));
      if (opensChat) journey.chat = await openChat(journey.editor);
    } catch (error) {
      // Mocha runs no further test of a suite whose hook has failed, so the test fails instead.
      this.currentTest.fn = () => Promise.reject(error);
    }
  });

  afterEach(async function () {
    this.timeout(TIMEOUT_MS);
    const reported = this.currentTest.isFailed() && report(this.currentTest, journey.editor);
    await Promise.allSettled([reported]);
    await endJourney(journey);
  });

  const lastRequest = () => journey.model.requests.at(-1);

  /** Sends a prompt, gives the agent these replies, and returns the card once the turn has finished. */
  async function finish(prompt: string, ...replies: object[]) {
    journey.model.script(...replies);
    const card = await journey.chat.send(prompt);
    await reaches(card, 'finished');
    return card;
  }

  /** Sends a prompt, and returns once the model has the agent's request. It replies at `release`. */
  async function sendHeld(prompt: string, reply: object = { text: 'Held reply.' }, chat = journey.chat) {
    const { respond, release } = heldReply(reply);
    let request;
    journey.model.script((received) => {
      request = received;
      return respond();
    });
    const card = await chat.send(prompt);
    await waitFor(`a request with "${prompt}"`, () => request?.userText.includes(prompt));
    return { card, release };
  }

  async function reload() {
    await journey.editor.reload();
    journey.chat = await openChat(journey.editor);
  }

  return Object.assign(journey, { lastRequest, finish, sendHeld, reload });
}

async function report(test: Mocha.Test, editor: Editor | null) {
  const path = join(repositoryRoot, 'out', 'failures', test.fullTitle().replace(/\W+/g, '-').slice(0, 200));
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(`${path}.txt`, inspect(test.err));
  const open = editor?.pages.filter((page) => !page.isClosed()) ?? [];
  for (const [index, page] of open.entries()) await page.screenshot({ path: `${path}-${index + 1}.png` });
}
