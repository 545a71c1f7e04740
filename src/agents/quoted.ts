import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { escapeMentions } from '../text/inert';
import { type AgentId, PROFILES } from './profiles';

const LEAVES_THE_FOLDER = /^(?:[~/\\]|[a-z]:[/\\])|(?:^|[/\\])\.\.(?![\w.])/i;

/**
 * Code or output that goes with a prompt. Claude Code would attach the file of an `@path` in it, so that is escaped.
 * A decorator or a package name stays as it is, because the agent may copy it into an edit.
 */
export function quotedText(text: string, folder: string | null): string {
  return escapeMentions(text, (path) => {
    const [first = ''] = path.split(/[/\\#]/);
    // Closing punctuation is no part of the name.
    const names = [first, /^.*\w/.exec(first)?.[0] ?? ''].filter(Boolean);
    return LEAVES_THE_FOLDER.test(path) || (folder !== null && names.some((name) => existsSync(join(folder, name))));
  });
}

export function quotedFor(agent: AgentId | null, text: string): string {
  return agent ? PROFILES[agent].escapeQuoted(text) : text;
}
