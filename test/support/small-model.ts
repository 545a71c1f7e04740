// Requests and scripted replies for tests that route a prompt.
import { findAgents } from '../../src/agents/installed';
import { findKeys } from '../../src/models/keys';
import { chooseNormalizer } from '../../src/routing/normalizer';
import { routePrompt } from '../../src/routing/route';
import { indexFiles } from '../../src/workspace/file-index';

/** A spec with only the nine core fields, and whatever `fields` adds. */
export const nineFields = (fields = {}) => ({
  route: 'act',
  intent: 'act',
  scope: 'localized',
  needs_history: false,
  context_policy: 'none',
  target_files: [],
  risk: 'low',
  downstream_prompt: '',
  memory_record: 'Did the task.',
  ...fields,
});

export const specReply = (fields = {}) => ({ text: JSON.stringify(nineFields(fields)) });

/** A running agent takes the spec as text, and a new `claude -p` as a call to a tool. */
export function inAskedForm({ raw }, { text }) {
  const input = { reason: '', constraints: [], question: null, options: [], answer: null, ...JSON.parse(text) };
  return raw.includes('StructuredOutput')
    ? { blocks: [{ type: 'tool_use', name: 'StructuredOutput', input }] }
    : { text };
}

export const requestFor = (prompt, rest = {}) => ({
  prompt,
  clarification: null,
  attachments: [],
  history: [],
  lastMessage: null,
  standingConstraints: [],
  activeFile: null,
  autonomous: false,
  letSlmAnswer: false,
  ...rest,
});

/** Chooses a normalizer and routes `prompt` in the sandbox's project, as a turn does. */
export async function routeIn(
  sandbox,
  prompt,
  { settings = {}, env: extra = {}, signal = undefined, ...request } = {},
) {
  const env = { ...sandbox.env, ...extra };
  const folder = sandbox.project;
  const access = { keys: findKeys({ env, dotenvFolder: folder }), env, agents: await findAgents(env) };
  const normalizer = await chooseNormalizer({ name: 'slm', ...settings }, access);
  const files = await indexFiles(folder, env);
  const options = { normalizer, folder, files, env, signal: signal ?? new AbortController().signal };
  return routePrompt(requestFor(prompt, request), options);
}
