// Git is told to ignore our hook files, so `git clean -x` deletes them. A note in the state folder outlives that.
import { rmSync } from 'node:fs';
import { join, relative } from 'node:path';
import { AGENT_NAMES } from '../../agents/installed';
import { AGENT_IDS, type AgentId } from '../../agents/profiles';
import { checkoutsOf, textOf } from '../../workspace/checkouts';
import { writePrivateFile } from '../../workspace/private-files';
import { checkoutState } from '../../workspace/state-folder';
import { type HookFile, workspaceOf } from './file';

const noteIn = (records: string, agent: AgentId): string => join(records, `hook-installed-${agent}.path`);

export function noteInstalled({ scope, records, agent, path }: HookFile): void {
  if (scope === 'workspace') writePrivateFile(noteIn(records, agent), relative(workspaceOf(path), path));
}

export function noteRemoved({ records, agent }: HookFile): void {
  rmSync(noteIn(records, agent), { force: true });
}

/** Null unless the entries for the checkout at `root` have gone, and not by Remove Hooks. */
export function cleanedAwayMessage(stateFolder: string, root: string): string | null {
  const folders = new Set([checkoutsOf(root)[0]?.folder ?? root, root]);
  const agents = AGENT_IDS.filter((agent) =>
    [...folders].some((folder) => {
      const path = textOf(noteIn(checkoutState(stateFolder, folder), agent));
      return path !== null && !(textOf(join(folder, path)) ?? '').includes('promptpilot-hook');
    }),
  );
  const names = agents.map((agent) => AGENT_NAMES[agent]).join(' and ');
  return names
    ? `The hooks for ${names} have gone from this project, as after git clean. Constraints may not be enforced.`
    : null;
}
