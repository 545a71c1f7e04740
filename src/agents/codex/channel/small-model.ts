// One call to the small model, in a thread of the running server that is never stored and has no environment.
import { join } from 'node:path';
import * as z from 'zod';
import { jsonSchemaOf, type ModelReply, type ModelRequest } from '../../../models/transport';
import type { ModelUsage } from '../../../models/usage';
import { inScratchFolder } from '../../../workspace/run-program';
import type { RunningAgent } from '../../driver';
import { connect } from '../server/socket';
import { FEATURES_OFF, LEAN_SETTINGS } from '../small-model';
import { codexHome } from '../transcript/storage';
import { socketIn } from './launch';
import { Started } from './protocol';

const Config = z.object({ config: z.object({ mcp_servers: z.record(z.string(), z.unknown()).nullish() }) });
const Opened = z.object({ thread: z.object({ id: z.string() }) });
const Counts = z.object({
  inputTokens: z.number(),
  cachedInputTokens: z.number().catch(0),
  cacheWriteInputTokens: z.number().catch(0),
  outputTokens: z.number(),
});
const News = z.object({
  method: z.string(),
  params: z.object({
    threadId: z.string(),
    item: z.object({ type: z.string(), text: z.string().optional() }).optional(),
    tokenUsage: z.object({ total: Counts }).optional(),
    turn: z.object({ status: z.string(), error: z.object({ message: z.string() }).nullish() }).optional(),
  }),
});

/** A Codex that was started by hand works in the shared daemon, unless it was told not to. */
export function completeOnRunning(
  { channel, env }: RunningAgent,
  model: string,
  request: ModelRequest,
): Promise<ModelReply | null> {
  const socket = channel ? socketIn(channel) : join(codexHome(env), 'app-server-control', 'app-server-control.sock');
  return inScratchFolder(env, (folder) => completeOnServer({ socket, folder }, model, request)).catch(() => null);
}

/** On a connection of its own, so that the channel never takes this turn for the user's. `folder` is no project. */
export async function completeOnServer(
  { socket, folder }: { socket: string; folder: string },
  model: string,
  { system, input, schema, signal }: ModelRequest,
): Promise<ModelReply | null> {
  let threadId: string | null = null;
  let usage: ModelUsage | null = null;
  let text = '';
  let end = (_reply: ModelReply | null): void => {};
  const ended = new Promise<ModelReply | null>((resolve) => {
    end = resolve;
  });
  const giveUp = (): void => end(null);

  const server = await connect(socket, (packet) => {
    const news = News.safeParse(packet).data;
    if (news?.params.threadId !== threadId) return;
    const { item, tokenUsage, turn } = news.params;
    if (item?.type === 'agentMessage') text = item.text ?? '';
    if (tokenUsage) {
      const { cacheWriteInputTokens: cacheWriteTokens, ...counts } = tokenUsage.total;
      usage = { model, ...counts, cacheWriteTokens };
    }
    if (news.method !== 'turn/completed') return;
    end(turn?.status === 'completed' ? { usage, text } : { usage, failure: turn?.error?.message ?? '' });
  });
  signal.addEventListener('abort', giveUp);
  try {
    const servers = Object.keys(Config.parse(await server.call('config/read', {})).config.mcp_servers ?? {});
    const config = {
      ...LEAN_SETTINGS,
      ...Object.fromEntries(FEATURES_OFF.map((feature) => [`features.${feature}`, false])),
      mcp_servers: Object.fromEntries(servers.map((name) => [name, { enabled: false }])),
    };
    const lean = { cwd: folder, ephemeral: true, environments: [], sandbox: 'read-only', developerInstructions: '' };
    const opened = await server.call('thread/start', { model, baseInstructions: system, config, ...lean });
    threadId = Opened.parse(opened).thread.id;
    signal.throwIfAborted();
    const asked = { input: [{ type: 'text', text: input }], outputSchema: schema && jsonSchemaOf(schema) };
    const { turn } = Started.parse(await server.call('turn/start', { threadId, ...asked }));
    const reply = await ended;
    if (!reply) await server.call('turn/interrupt', { threadId, turnId: turn.id });
    return reply;
  } finally {
    signal.removeEventListener('abort', giveUp);
    server.close();
  }
}
