import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { inScratchFolder } from '../../workspace/run-program';
import type { Driver } from '../driver';
import { runLean } from '../lean-run';
import { withServer } from './server/brief';
import type { Call } from './server/rpc';
import { pathSetting, readEvents, withoutMcpServers } from './small-model';

/** The sandbox holds commands alone. Each of these could run something outside it. */
const READ_ONLY = [
  ...['--sandbox', 'read-only', '-c', 'approval_policy=never', '--ignore-rules', '-c', 'notify=[]'],
  ...['hooks', 'plugins', 'apps'].flatMap((feature) => ['--disable', feature]),
];
const WITHOUT_READING = ['--disable', 'shell_tool', '--disable', 'view_image'];
const LEAN_FLAGS = [
  ...['web_search=disabled', 'agents.enabled=false', 'skills.include_instructions=false'].map((each) => ['-c', each]),
  ...['goals', 'image_generation'].map((feature) => ['--disable', feature]),
];

const Config = z.object({ config: z.object({ model: z.string().nullish() }) });
const Models = z.object({ data: z.array(z.object({ model: z.string(), isDefault: z.boolean().optional() })) });

export const codexReviewer: Driver['reviewer'] = async (agent, folder, billing, env) => {
  // A run that keeps no thread never names its model, and the receipt needs that for the price.
  const model = await withServer(agent.executable, env, (call) => usualModel(call, folder));
  return {
    model,
    billing,
    send: ({ system, input, signal }) =>
      inScratchFolder(env, async (scratch) => {
        await writeFile(join(scratch, 'system.md'), system);
        const options = { cwd: folder ?? scratch, env, signal };
        const required = [
          ...['exec', '-', '--json', '--skip-git-repo-check', '--ephemeral', `--model=${model}`, ...READ_ONLY],
          ...['-c', pathSetting('model_instructions_file', join(scratch, 'system.md'))],
          ...(await withoutMcpServers(agent, options)),
          ...(folder ? [] : WITHOUT_READING),
        ];
        const result = await runLean(agent, { required, lean: LEAN_FLAGS }, { ...options, input });
        return readEvents(result, agent, model, 'reviewer');
      }),
  };
};

async function usualModel(call: Call, cwd: string | null): Promise<string> {
  const model =
    Config.parse(await call('config/read', { cwd })).config.model ??
    Models.parse(await call('model/list', {})).data.find(({ isDefault }) => isDefault)?.model;
  if (!model) throw new Error('Codex names no model to use. Set one in its config.toml.');
  return model;
}
