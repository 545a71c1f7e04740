import { join } from 'node:path';
import * as z from 'zod';
import { isProcessAlive } from '../../../workspace/processes';
import { type Environment, userHome } from '../../../workspace/state-folder';
import { namesIn, parseJson, sizeOf, textOf } from '../../files';

/** The file that a running Claude Code keeps up to date. "shell" is idle with a background command running. */
const LiveStatus = z.object({
  pid: z.number(),
  sessionId: z.string(),
  startedAt: z.number(),
  /** How it was started: "cli" for a terminal, "sdk-cli" for `claude -p`. Its rows say the same. */
  entrypoint: z.string().optional(),
  status: z.string(),
  statusUpdatedAt: z.number(),
  promptedAt: z.number().default(0),
  waitingFor: z.string().optional(),
});
export type LiveStatus = z.infer<typeof LiveStatus>;

export function isAtRest({ status }: LiveStatus): boolean {
  return status === 'idle' || status === 'shell';
}

function configFolder(env: Environment): string {
  return env.CLAUDE_CONFIG_DIR || join(userHome(env), '.claude');
}

export const MODEL_CALLS = 'calls.jsonl.record';

export const projectsFolder = (env: Environment): string => join(configFolder(env), 'projects');

/** Looks in every project, because a thread can be resumed from any folder. */
export async function findTranscript(threadId: string, env: Environment): Promise<string | null> {
  const projects = projectsFolder(env);
  const paths = (await namesIn(projects)).map((project) => join(projects, project, `${threadId}.jsonl`));
  const sizes = await Promise.all(paths.map(sizeOf));
  const largest = sizes.reduce((most, size) => Math.max(most, size), 1);
  return paths[sizes.indexOf(largest)] ?? null;
}

export async function readStatus(pid: number | string, env: Environment): Promise<LiveStatus | null> {
  const text = await textOf(join(configFolder(env), 'sessions', `${pid}.json`));
  return LiveStatus.safeParse(parseJson(text)).data ?? null;
}

export async function readAllStatuses(env: Environment): Promise<LiveStatus[]> {
  const names = await namesIn(join(configFolder(env), 'sessions'));
  const pids = names.flatMap((name) => /^(\d+)\.json$/.exec(name)?.[1] ?? []);
  return (await Promise.all(pids.map((pid) => readStatus(pid, env)))).filter((status) => status !== null);
}

/** A killed process leaves its status behind. */
export async function processesWith(threadId: string, env: Environment): Promise<number[]> {
  const statuses = await readAllStatuses(env);
  return statuses.filter(({ sessionId, pid }) => sessionId === threadId && isProcessAlive(pid)).map(({ pid }) => pid);
}
