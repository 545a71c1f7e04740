import { stripVTControlCharacters } from 'node:util';
import type { Choices } from '../../driver';
import { textIn } from './content';
import { type Row, tagged } from './rows';

const MODES = ['default', 'manual', 'acceptEdits', 'plan', 'auto', 'dontAsk', 'bypassPermissions'];
const EFFORT = /^Set (?:effort level to |model to .{0,200} with `?)(low|medium|high|xhigh|max)\b/;

/** Follows the mode, model and effort that the user picks in the terminal. */
export function trackChoices() {
  const picked: Choices = {};
  let launchMode: string | undefined;
  let mode: string | undefined;
  let typedModel = '';

  function readCommand(text: string): void {
    if (tagged(text, 'command-name')) typedModel = tagged(text, 'command-args')?.trim() ?? '';
    const output = stripVTControlCharacters(tagged(text, 'local-command-stdout') ?? '');
    const model = output.startsWith('Set model to ') && (typedModel || aliasIn(output));
    if (model) picked.model = ['--model', model];
    const effort = EFFORT.exec(output)?.[1];
    if (effort) picked.effort = ['--effort', effort];
  }

  return {
    take(row: Row, inLaunchedTurn: boolean): void {
      if (row.type === 'permission-mode') mode = row.permissionMode;
      if (row.type === 'system') readCommand(row.content);
      if (row.type !== 'user') return;
      if (!row.permissionMode) readCommand(textIn(row.message.content));
      else if (inLaunchedTurn) launchMode ??= row.permissionMode;
      mode = row.permissionMode ?? mode;
    },
    current: (): Choices => ({
      ...picked,
      ...(mode && mode !== launchMode && MODES.includes(mode) && { mode: ['--permission-mode', mode] }),
    }),
  };
}

/** The picker records only a display name, such as "Opus 5.6 (1M context)". */
function aliasIn(output: string): string | null {
  if (/\(default\)/i.test(output)) return 'default';
  const family = /^Set model to `?([A-Z][a-z]+) \d/.exec(output)?.[1];
  return family ? family.toLowerCase() + (output.includes('1M') ? '[1m]' : '') : null;
}
