// Codex runs a hook only after the user has approved it, and `codex exec` skips the others without a word.
import { homedir } from 'node:os';
import * as z from 'zod';
import { messageOf } from '../../../workspace/errors';
import type { Environment } from '../../../workspace/state-folder';
import type { Obstacle } from '../../hooks/runtime';

const TIMEOUT_MS = 20_000;
const LIST_ID = 2;

const Problem = z.union([z.string(), z.object({ message: z.string() }).transform(({ message }) => message)]);
const Listing = z.object({
  hooks: z.array(z.object({ command: z.string().nullish(), enabled: z.boolean(), trustStatus: z.string() })),
  warnings: z.array(Problem).catch([]),
  errors: z.array(Problem).catch([]),
});
const Reply = z.object({ result: z.object({ data: z.tuple([Listing]) }) });

interface TrustQuery {
  executable: string;
  folder: string;
  /** The commands of our entries. One that Codex will run is enough. */
  commands: string[];
  env: Environment;
}

/** What stops Codex from running our hook and what the user can do about it, or null if it will run. */
export async function codexHookObstacle(query: TrustQuery): Promise<Obstacle | null> {
  const start = `Start \`codex\` in ${query.folder}`;
  const approve = 'approve the PromptPilot hook under "Hooks need review".';
  let listing: z.infer<typeof Listing>;
  try {
    listing = await listHooks(query);
  } catch (error) {
    const detail = `Codex did not say whether the hook is approved: ${messageOf(error)}`;
    return { detail, fix: `${start} and, if it asks, ${approve}` };
  }
  const ours = listing.hooks.filter(({ command }) => command && query.commands.includes(command));
  const approved = ours.filter(({ trustStatus }) => ['trusted', 'managed'].includes(trustStatus));
  if (approved.some(({ enabled }) => enabled)) return null;
  if (approved.length > 0) {
    return { detail: 'The hook is switched off in Codex.', fix: `${start}, type /hooks and switch it on.` };
  }
  if (ours.length > 0) {
    return { detail: 'Codex needs your one-time approval of the hook.', fix: `${start} and ${approve}` };
  }
  const problem = [...listing.errors, ...listing.warnings].find((text) => text.includes('hooks.json'));
  if (problem) return { detail: `Codex does not load the hook: ${problem}`, fix: 'Correct the file that Codex names.' };
  return {
    detail: 'Codex needs your one-time approval of this folder and the hook.',
    fix: `${start}, trust the folder, and ${approve}`,
  };
}

async function listHooks({ executable, folder, env }: TrustQuery): Promise<z.infer<typeof Listing>> {
  const { execa } = await import('execa');
  const server = execa(executable, ['app-server'], {
    cwd: env.HOME || homedir(),
    env,
    extendEnv: false,
    stderr: 'ignore',
    timeout: TIMEOUT_MS,
    reject: false,
  });
  const send = (message: object) => server.stdin.write(`${JSON.stringify(message)}\n`);
  send({ id: 1, method: 'initialize', params: { clientInfo: { name: 'promptpilot', version: '1' } } });
  send({ method: 'initialized' });
  send({ id: LIST_ID, method: 'hooks/list', params: { cwds: [folder] } });

  let reply: unknown;
  for await (const line of server) {
    if (!line.startsWith('{') || JSON.parse(line).id !== LIST_ID) continue;
    reply = JSON.parse(line);
    server.stdin.end();
  }
  const parsed = Reply.safeParse(reply);
  if (!parsed.success) throw new Error('`codex app-server` gave no list of hooks.');
  return parsed.data.result.data[0];
}
