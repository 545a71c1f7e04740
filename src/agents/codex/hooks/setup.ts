import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { HookSetup } from '../../hooks/setup';
import { globalHooksFile } from './claim';
import { entries, mainCheckout } from './config';
import { grant, hindrance, withdraw } from './trust';

export const codexHookSetup: HookSetup = {
  entries,
  workspaceFile: async (projectRoot, env) => join(await mainCheckout(projectRoot, env), '.codex', 'hooks.json'),
  globalFile: globalHooksFile,
  acceptsByteOrderMark: false,
  comeWithLaunch: false,
  policyLimits: () => [],
  hindrance,
  approval: { grant, withdraw },
  rollover: null,
  sample: {
    env: () => ({}),
    async event(id, output, scratch) {
      const rollout = join(scratch, 'rollout.jsonl');
      const rows = [
        { type: 'function_call', call_id: id },
        { type: 'item_completed', item: { id, exit_code: 0 } },
      ];
      await writeFile(rollout, rows.map((payload) => `${JSON.stringify({ payload })}\n`).join(''));
      return { transcript_path: rollout, tool_response: output };
    },
    replacementIn: (reply) => JSON.parse(reply).reason,
  },
};
