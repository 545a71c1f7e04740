import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { anthropicUsage } from '../../models/anthropic';
import { cutOff, refused } from '../../models/failures';
import { readJsonReply } from '../../models/json-reply';
import { jsonSchemaOf, type ModelReply, type Transport } from '../../models/transport';
import type { Billing } from '../../models/usage';
import { inScratchFolder, type ProgramResult } from '../../workspace/run-program';
import type { Environment } from '../../workspace/state-folder';
import { agentFailure, type Flag, type Role, runLean } from '../lean-run';
import type { InstalledAgent } from '../turn';

export const SETTINGS = {
  disableAllHooks: true,
  env: {
    // Otherwise an @path in the prompt sends that file, even with no tools.
    CLAUDE_CODE_DISABLE_ATTACHMENTS: '1',
    // Otherwise a 429 is retried past our deadline and looks like a stall.
    CLAUDE_CODE_MAX_RETRIES: '1',
  },
};

const LEAN_FLAGS: Flag[] = [
  ['--safe-mode'],
  ['--effort', 'low'],
  ['--strict-mcp-config'],
  ['--disable-slash-commands'],
  ['--no-session-persistence'],
];

export function claudeTransport(agent: InstalledAgent, model: string, billing: Billing, env: Environment): Transport {
  return {
    model,
    billing,
    send: ({ system, input, schema, signal }) =>
      inScratchFolder(env, async (cwd) => {
        await writeFile(join(cwd, 'system.txt'), system);
        await writeFile(join(cwd, 'settings.json'), JSON.stringify(SETTINGS));
        const required = [
          ...['-p', `--model=${model}`, '--tools', '', '--output-format', 'json'],
          ...['--settings', 'settings.json', '--system-prompt-file', 'system.txt'],
          ...(schema ? ['--json-schema', JSON.stringify(jsonSchemaOf(schema))] : []),
        ];
        // A leading slash would be taken for a command.
        const options = { cwd, env, signal, input: /^\s*\//.test(input) ? `Input:\n${input}` : input };
        return readResult(await runLean(agent, { required, lean: LEAN_FLAGS }, options), agent, model, 'small model');
      }),
  };
}

const Result = z.object({
  is_error: z.boolean(),
  result: z.string().catch(''),
  errors: z.array(z.string()).catch([]),
  stop_reason: z.string().catch(''),
  structured_output: z.unknown().optional(),
  usage: z.unknown().optional(),
  modelUsage: z.record(z.string(), z.unknown()).catch({}),
});

export function readResult(
  { stdout, stderr }: ProgramResult,
  agent: InstalledAgent,
  model: string,
  role: Role,
): ModelReply {
  const run = readJsonReply(Result, stdout);
  if (!run) return { usage: null, failure: agentFailure(agent, stderr || stdout, role) };
  const [resolvedModel] = Object.keys(run.modelUsage);
  const usage = resolvedModel ? anthropicUsage(resolvedModel, run.usage) : null;
  if (run.stop_reason === 'refusal') return { usage, failure: refused(model) };
  if (run.is_error && run.result.includes('output token maximum')) return { usage, failure: cutOff(model) };
  if (run.is_error) return { usage, failure: agentFailure(agent, run.result || run.errors.join(' '), role) };
  // The schema is only offered as a tool, and the model may write its JSON as text instead.
  return { usage, text: run.structured_output ? JSON.stringify(run.structured_output) : run.result };
}
