// Codex runs a hook only after the user has approved it, and `codex exec` skips the others without a word.
import * as z from 'zod';
import { type Environment, userHome } from '../../../workspace/state-folder';

const TIMEOUT_MS = 20_000;
const REQUEST_ID = 2;

const Problem = z.union([z.string(), z.object({ message: z.string() }).transform(({ message }) => message)]);
const ListedHook = z.object({
  key: z.string(),
  currentHash: z.string(),
  command: z.string().nullish(),
  enabled: z.boolean(),
  trustStatus: z.string(),
});
type ListedHook = z.infer<typeof ListedHook>;
const Listing = z.object({
  hooks: z.array(ListedHook),
  warnings: z.array(Problem).catch([]),
  errors: z.array(Problem).catch([]),
});

export interface Codex {
  executable: string;
  env: Environment;
}

export interface CodexHooks {
  /** Empty for a project's hooks until the user trusts the folder. */
  hooks: ListedHook[];
  /** Why Codex does not load a hooks.json. */
  problem: string | null;
}

export async function listCodexHooks(codex: Codex, folder: string): Promise<CodexHooks> {
  const reply = z
    .object({ data: z.tuple([Listing]) })
    .safeParse(await askCodex(codex, 'hooks/list', { cwds: [folder] }));
  if (!reply.success) throw new Error('`codex app-server` gave no list of hooks');
  const [{ hooks, errors, warnings }] = reply.data.data;
  return { hooks, problem: [...errors, ...warnings].find((text) => text.includes('hooks.json')) ?? null };
}

export function isApproved({ trustStatus }: ListedHook): boolean {
  return ['trusted', 'managed'].includes(trustStatus);
}

/** This skips Codex's own review, so it is only for our own commands, and only after the user's explicit yes. */
export async function approveInCodex(codex: Codex, hooks: ListedHook[]): Promise<void> {
  const value = Object.fromEntries(hooks.map(({ key, currentHash }) => [key, { trusted_hash: currentHash }]));
  await askCodex(codex, 'config/batchWrite', { edits: [{ keyPath: 'hooks.state', value, mergeStrategy: 'upsert' }] });
}

export async function withdrawApprovals(codex: Codex, hooks: ListedHook[]): Promise<void> {
  const edits = hooks.map(({ key }) => ({
    keyPath: `hooks.state.${JSON.stringify(key)}`,
    value: null,
    mergeStrategy: 'replace',
  }));
  await askCodex(codex, 'config/batchWrite', { edits });
}

export async function askCodex({ executable, env }: Codex, method: string, params: object): Promise<unknown> {
  const { execa } = await import('execa');
  const server = execa(executable, ['app-server'], {
    cwd: userHome(env),
    env,
    extendEnv: false,
    stderr: 'ignore',
    timeout: TIMEOUT_MS,
    reject: false,
  });
  const send = (message: object) => server.stdin.write(`${JSON.stringify(message)}\n`);
  send({ id: 1, method: 'initialize', params: { clientInfo: { name: 'promptpilot', version: '1' } } });
  send({ method: 'initialized' });
  send({ id: REQUEST_ID, method, params });

  let reply: { result?: unknown; error?: { message?: string } } = {};
  for await (const line of server) {
    if (!line.startsWith('{') || JSON.parse(line).id !== REQUEST_ID) continue;
    reply = JSON.parse(line);
    server.stdin.end();
  }
  if (reply.result === undefined) throw new Error(reply.error?.message ?? '`codex app-server` did not answer');
  return reply.result;
}
