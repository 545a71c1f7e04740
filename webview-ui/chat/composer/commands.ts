import type { Offers } from '../../../src/agents/activity';

const MAX_SHOWN = 50;

/** What follows the "/" while the caret is in a prompt's first word. Only there do the agents take a command. */
export function commandAt(text: string, caret: number): string | null {
  return /^\/([\w:-]*)$/.exec(text.slice(0, caret))?.[1] ?? null;
}

/** The exact name first, then names that start with the query, then those that hold it. */
export function matchingCommands(commands: Offers['commands'], query: string): Offers['commands'] {
  const typed = query.toLowerCase();
  const rank = (name: string): number => (name === typed ? 0 : name.startsWith(typed) ? 1 : 2);
  return commands
    .filter(({ name }) => name.toLowerCase().includes(typed))
    .sort((one, other) => rank(one.name.toLowerCase()) - rank(other.name.toLowerCase()))
    .slice(0, MAX_SHOWN);
}
