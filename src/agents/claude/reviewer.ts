import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { inScratchFolder } from '../../workspace/run-program';
import type { Driver } from '../driver';
import { runLean } from '../lean-run';
import { readResult, SETTINGS } from './small-model';

export const claudeReviewer: Driver['reviewer'] = async (agent, folder, billing, env) => ({
  model: agent.name,
  billing,
  send: ({ system, input, signal }) =>
    inScratchFolder(env, async (scratch) => {
      const [instructions, settings] = [join(scratch, 'system.txt'), join(scratch, 'settings.json')];
      await writeFile(instructions, system);
      await writeFile(settings, JSON.stringify(SETTINGS));
      const required = [
        ...['-p', '--tools', folder ? 'Read,Grep,Glob' : '', '--strict-mcp-config', '--permission-mode', 'dontAsk'],
        ...['--no-session-persistence', '--output-format', 'json'],
        ...['--settings', settings, '--system-prompt-file', instructions],
      ];
      const lean = [['--safe-mode'], ['--disable-slash-commands']];
      const result = await runLean(agent, { required, lean }, { cwd: folder ?? scratch, env, signal, input });
      return readResult(result, agent, agent.name, 'reviewer');
    }),
});
