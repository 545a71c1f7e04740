import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { readJsonReply } from '../../models/json-reply';
import { jsonSchemaOf, type ModelReply, type Transport } from '../../models/transport';
import type { Billing } from '../../models/usage';
import { inScratchFolder, type ProgramOptions, type ProgramResult, runProgram } from '../../workspace/run-program';
import type { Environment } from '../../workspace/state-folder';
import { agentFailure, type Flag, type Role, runLean } from '../lean-run';
import type { InstalledAgent } from '../turn';
import { codexConnection } from './provider';

export const LEAN_SETTINGS = {
  model_reasoning_effort: 'low',
  approval_policy: 'never',
  project_doc_max_bytes: 0,
  web_search: 'disabled',
  notify: [],
  'agents.enabled': false,
  'skills.include_instructions': false,
  include_environment_context: false,
  include_permissions_instructions: false,
  'tools.experimental_request_user_input.enabled': false,
};
export const FEATURES_OFF = [
  'hooks',
  'plugins',
  'apps',
  'shell_tool',
  'view_image',
  'goals',
  'sleep_tool',
  'image_generation',
];

const LEAN_FLAGS: Flag[] = [
  ['--ephemeral'],
  ['--ignore-rules'],
  ...Object.entries(LEAN_SETTINGS).map(([name, value]) => ['-c', `${name}=${JSON.stringify(value)}`]),
  ...FEATURES_OFF.map((feature) => ['--disable', feature]),
];

export function codexTransport(agent: InstalledAgent, model: string, billing: Billing, env: Environment): Transport {
  return {
    model,
    billing,
    send: ({ system, input, schema, signal }) =>
      inScratchFolder(env, async (cwd) => {
        await writeFile(join(cwd, 'system.md'), system);
        if (schema) await writeFile(join(cwd, 'schema.json'), JSON.stringify(jsonSchemaOf(schema)));
        const required = [
          ...['exec', '-', '--json', '--skip-git-repo-check', '--sandbox', 'read-only', `--model=${model}`],
          ...[
            '-c',
            pathSetting('model_instructions_file', join(cwd, 'system.md')),
            ...(schema ? ['--output-schema', 'schema.json'] : []),
          ],
        ];
        const options = { cwd, env, signal };
        const extra = await Promise.all([withoutUserConfig(agent, options), withoutCodeMode(agent, model, options)]);
        const lean = [...LEAN_FLAGS, ...extra.flat()];
        return readEvents(await runLean(agent, { required, lean }, { ...options, input }), agent, model, 'small model');
      }),
  };
}

/** Codex reads the value as TOML, and does not always accept a relative path. */
export function pathSetting(name: string, path: string): string {
  return `${name}=${JSON.stringify(path)}`;
}

const Servers = z.object({ servers: z.array(z.object({ name: z.string() })) });

/** Ignoring a configuration that names the provider would send the prompt to OpenAI, so then only its MCP servers go. */
async function withoutUserConfig(agent: InstalledAgent, options: ProgramOptions): Promise<Flag[]> {
  if (!(await codexConnection(options.env)).isConfigured) return [['--ignore-user-config']];
  return [await withoutMcpServers(agent, options)];
}

export async function withoutMcpServers(agent: InstalledAgent, options: ProgramOptions): Promise<Flag> {
  const { stdout } = await runProgram(
    agent.executable,
    ['mcp', 'list', '--json', '-c', 'features.plugins=false'],
    options,
  );
  const servers = readJsonReply(Servers, `{"servers":${stdout}}`)?.servers ?? [];
  return ['-c', `mcp_servers={${servers.map(({ name }) => `${JSON.stringify(name)}={enabled=false}`).join(',')}}`];
}

const Catalogue = z.object({ models: z.array(z.looseObject({ slug: z.string() })) });

/** No flag removes the code-mode tool, which is most of the request. An edited catalogue entry does. */
async function withoutCodeMode(agent: InstalledAgent, model: string, options: ProgramOptions): Promise<Flag[]> {
  const { stdout } = await runProgram(agent.executable, ['debug', 'models', '--bundled'], options);
  const entry = readJsonReply(Catalogue, stdout)?.models.find(({ slug }) => slug === model);
  if (!entry) return [];
  const noTools = {
    tool_mode: 'direct',
    apply_patch_tool_type: null,
    experimental_supported_tools: [],
    supports_search_tool: false,
  };
  await writeFile(join(options.cwd, 'models.json'), JSON.stringify({ models: [{ ...entry, ...noTools }] }));
  return [['-c', pathSetting('model_catalog_json', join(options.cwd, 'models.json'))]];
}

const Event = z.object({
  type: z.string(),
  item: z.object({ type: z.string(), text: z.string().optional() }).optional(),
  error: z.object({ message: z.string() }).optional(),
  usage: z
    .object({
      input_tokens: z.number(),
      cached_input_tokens: z.number().catch(0),
      cache_write_input_tokens: z.number().catch(0),
      output_tokens: z.number(),
    })
    .optional(),
});

export function readEvents(
  { stdout, stderr }: ProgramResult,
  agent: InstalledAgent,
  model: string,
  role: Role,
): ModelReply {
  const events = stdout.split('\n').flatMap((line) => readJsonReply(Event, line) ?? []);
  const end = events.findLast(({ type }) => type === 'turn.completed' || type === 'turn.failed');
  if (end?.type !== 'turn.completed')
    return { usage: null, failure: agentFailure(agent, end?.error?.message ?? stderr, role) };
  const usage = end.usage && {
    model,
    inputTokens: end.usage.input_tokens,
    cachedInputTokens: end.usage.cached_input_tokens,
    cacheWriteTokens: end.usage.cache_write_input_tokens,
    outputTokens: end.usage.output_tokens,
  };
  return {
    usage: usage ?? null,
    text: events.findLast(({ item }) => item?.type === 'agent_message')?.item?.text ?? '',
  };
}
