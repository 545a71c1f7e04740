// An agent that is open keeps the entries that it loaded at its start, so the hook itself must see that it was removed.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { textOf } from '../../workspace/checkouts';
import { checkoutState, type Environment, homeFolder } from '../../workspace/state-folder';
import type { HookInput } from './input';
import { namesOurHook } from './runtime';

/** Touched when the hooks are installed or approved. `records` is our own folder for one scope. */
export const installNote = (records: string, agent: string): string => join(records, `hook-installed-${agent}`);
/** Holds the path of the configuration file that our entries were taken out of. */
export const removalNote = (records: string, agent: string): string => join(records, `hook-removed-${agent}`);

export function wasRemoved({ agent, entry }: HookInput, root: string, stateFolder: string, env: Environment): boolean {
  // An entry that does not name its scope may come from either. One that came with our launch was never installed.
  const home = homeFolder(env);
  const scopes = { workspace: [stateFolder], global: [home], settings: [checkoutState(stateFolder, root), home] }[
    entry
  ];
  const states = (scopes ?? []).map((records) => {
    const path = textOf(removalNote(records, agent));
    if (!path) return existsSync(installNote(records, agent)) ? 'installed' : 'unused';
    // The file decides, since a checkout or a teammate can put the entries back without us.
    return namesOurHook(textOf(path)) ? 'installed' : 'removed';
  });
  return states.includes('removed') && !states.includes('installed');
}
