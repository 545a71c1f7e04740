import * as z from 'zod';
import { runProgram } from '../../workspace/run-program';
import type { Environment } from '../../workspace/state-folder';
import type { Lists } from '../activity';
import { parseJson } from '../files';
import type { InstalledAgent } from '../turn';
import { untrustedSettings } from './hooks/trust';

const TIMEOUT_MS = 20_000;

const Command = z.object({ name: z.string(), description: z.string() });
const Initialized = z.object({
  response: z.object({
    response: z.object({
      models: z.array(z.object({ value: z.string(), displayName: z.string() })),
      commands: z.array(Command),
    }),
  }),
});

export async function claudeLists({ executable }: InstalledAgent, cwd: string, env: Environment): Promise<Lists> {
  const args = [
    ...['--print', '--input-format', 'stream-json', '--output-format', 'stream-json', '--verbose'],
    ...['--strict-mcp-config', '--no-session-persistence', '--settings', '{"disableAllHooks":true}'],
    // With --print, Claude Code obeys a folder's settings without asking whether to trust it.
    ...(untrustedSettings(cwd, env).length > 0 ? ['--setting-sources', 'user'] : []),
  ];
  const input = `${JSON.stringify({ type: 'control_request', request_id: '1', request: { subtype: 'initialize' } })}\n`;
  const { stdout, stderr } = await runProgram(executable, args, {
    cwd,
    env,
    input,
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  const [reply] = stdout.split('\n').flatMap((line) => Initialized.safeParse(parseJson(line)).data ?? []);
  if (!reply) throw new Error(stderr.trim().split('\n')[0] || 'it did not answer');
  const { models, commands } = reply.response.response;
  return {
    models: models.map(({ value, displayName }) => ({ id: value, label: displayName })),
    commands: commands.filter(({ name }) => !name.startsWith('_')),
  };
}
