import type { Offers } from '../../activity';
import { Models, Skills } from './protocol';

/** Codex's other commands belong to its terminal interface, which nothing outside it can drive. */
export const COMMANDS = [
  { name: 'compact', description: 'Summarize the conversation to free up context' },
  { name: 'plan', description: 'Plan the task that follows, in Plan mode' },
  { name: 'review', description: 'Review the uncommitted changes, or what you name' },
];

type Call = (method: string, params: object) => Promise<unknown>;

export async function listOffers(
  call: Call,
  cwd: string,
): Promise<{ models: Offers['models']; skills: Offers['commands'] }> {
  // One after the other, because two first starts at once collide over Codex's database.
  const found = Skills.parse(await call('skills/list', { cwds: [cwd] }));
  const { data } = Models.parse(await call('model/list', {}));
  return {
    models: data.map(({ model, displayName }) => ({ id: model, label: displayName })),
    skills: found.data.flatMap((entry) => entry.skills).flatMap(({ enabled, ...skill }) => (enabled ? skill : [])),
  };
}
