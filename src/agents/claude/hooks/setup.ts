import { join } from 'node:path';
import type { HookSetup } from '../../hooks/setup';
import { installedRollover } from '../rollover/plugin';
import { installedRouting } from '../typed/plugin';
import { entries, localSettingsFile, userSettingsFile } from './config';
import { policyLimits, whyNoHooks } from './switch';

export const claudeHookSetup: HookSetup = {
  entries,
  workspaceFile: async (projectRoot) => localSettingsFile(projectRoot),
  globalFile: userSettingsFile,
  acceptsByteOrderMark: true,
  comeWithLaunch: true,
  async hindrance({ root, env }) {
    const obstacle = whyNoHooks(root, env);
    return obstacle && { state: 'blocked', obstacle };
  },
  policyLimits,
  approval: null,
  rollover: installedRollover,
  routing: installedRouting,
  sample: {
    env: (scratch) => ({ CLAUDE_PROJECT_DIR: scratch, CLAUDE_ENV_FILE: '' }),
    event: async (_id, stdout, scratch) => ({
      transcript_path: join(scratch, 'transcript.jsonl'),
      tool_response: { stdout, stderr: '', interrupted: false },
    }),
    replacementIn: (reply) => JSON.parse(reply).hookSpecificOutput?.updatedToolOutput?.stdout,
  },
};
