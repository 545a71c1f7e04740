import type { Environment } from '../../../workspace/state-folder';
import type { Lists, Offers } from '../../activity';
import type { InstalledAgent } from '../../turn';
import { withServer } from '../server/brief';
import type { Call } from '../server/rpc';
import { Models, Skills } from './protocol';

/** Codex's other commands belong to its terminal interface, which nothing outside it can drive. */
export const COMMANDS = [
  { name: 'compact', description: 'Summarize the conversation to free up context' },
  { name: 'plan', description: 'Plan the task that follows, in Plan mode' },
  { name: 'review', description: 'Review the uncommitted changes, or what you name' },
];

export async function codexLists({ executable }: InstalledAgent, cwd: string, env: Environment): Promise<Lists> {
  const { models, skills } = await withServer(executable, env, (call) => listOffers(call, cwd));
  return { models, commands: [...COMMANDS, ...skills] };
}

export async function listOffers(
  call: Call,
  cwd: string,
): Promise<{ models: Offers['models']; skills: Offers['commands'] }> {
  const found = Skills.parse(await call('skills/list', { cwds: [cwd] }));
  return {
    models: await listModels(call, null),
    skills: found.data.flatMap((entry) => entry.skills).flatMap(({ enabled, ...skill }) => (enabled ? skill : [])),
  };
}

async function listModels(call: Call, cursor: string | null): Promise<Offers['models']> {
  const { data, nextCursor } = Models.parse(await call('model/list', { cursor }));
  const later = nextCursor && nextCursor !== cursor ? await listModels(call, nextCursor) : [];
  return [...data.map(({ model, displayName }) => ({ id: model, label: displayName })), ...later];
}
