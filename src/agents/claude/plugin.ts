import { writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { makePrivateFolder, OWNER_ONLY_FILE } from '../../workspace/state-folder';
import type { Mailbox, PluginBan } from '../driver';
import { type LaunchHooks, roleOf } from '../hooks/runtime';
import { askStatus } from '../login';
import { type ModLaunch, PLUGIN_NAME } from './channel/letters';
import { createMailbox } from './channel/mailbox';

const MESSAGE_COMMAND_FILE = `---
description: Used by PromptPilot for a follow-up that needs attachments or reminders
disable-model-invocation: true
---
Say that this command is only for PromptPilot's own use.
`;

/** The plugin that `--plugin-dir` loads for one launch, so that nothing needs installing. */
export async function writePlugin(
  folder: string,
  hooks: LaunchHooks | null,
  mailbox: Mailbox | null,
): Promise<boolean> {
  if (!hooks && !mailbox) return false;
  const command = hooks?.UserPromptSubmit?.[0]?.hooks[0]?.command;
  const promptHook = command && roleOf(command) ? command : null;
  const files = {
    '.claude-plugin/plugin.json': JSON.stringify({ name: PLUGIN_NAME }),
    'hooks/hooks.json': JSON.stringify({ hooks: hooks ?? {}, ...(mailbox && { modules: ['./register.js'] }) }),
    ...(mailbox && {
      'hooks/register.js': await modSource(mailbox, promptHook),
      'commands/message.md': MESSAGE_COMMAND_FILE,
    }),
  };
  if (mailbox) await createMailbox(mailbox.folder);
  for (const [name, text] of Object.entries(files)) {
    makePrivateFolder(dirname(join(folder, name)));
    await writeFile(join(folder, name), text, { mode: OWNER_ONLY_FILE });
  }
  return true;
}

async function modSource({ folder, publicKey, lines }: Mailbox, promptHook: string | null): Promise<string> {
  const launch: ModLaunch = { mailbox: folder, publicKey, lines, promptHook };
  const { default: source } = await import('#claude-mod');
  return `const LAUNCH = ${JSON.stringify(launch)};\n${source}`;
}

export const pluginBan: PluginBan = {
  async ask(agent, env) {
    // Any command refuses the option, before it looks for the folder.
    const { stderr } = await askStatus(agent, ['--plugin-dir=.', 'auth', 'status'], env);
    return stderr.includes('disableSideloadFlags')
      ? "Your organization's settings for Claude Code (disableSideloadFlags) forbid the plugin that takes follow-ups."
      : null;
  },
  // Only the last --settings counts, so the user's own wins, and then only installed hooks run.
  argsWithHooks: (args, hooks) => ['--settings', JSON.stringify({ hooks }), ...args],
};
