import { rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { DAY_MS } from '../../text/time';
import { unlessMissing } from '../../workspace/errors';
import { commandLineOf } from '../../workspace/processes';
import { replaceFile } from '../../workspace/replace-file';
import { OWNER_ONLY_FILE } from '../../workspace/state-folder';
import { Choices } from '../driver';
import { namesIn, parseJson, textOf } from '../files';
import { AgentOutcome } from '../turn';

const PREFIX = 'promptpilot-';
const ABANDONED_AFTER_MS = 7 * DAY_MS;

/** What has been reported of a launch, so that a reload reports no turn twice. */
const Progress = z.object({
  v: z.literal(1),
  outcome: AgentOutcome.nullable(),
  reportedUpTo: z.number(),
  /** The latest message that went through the channel. */
  followUp: z.object({ id: z.string(), promptId: z.string().nullable(), outcome: AgentOutcome.nullable() }).optional(),
  /** Set once the process has ended and all its turns are reported. */
  finalChoices: Choices.nullable(),
});
export type Progress = z.infer<typeof Progress>;

export type RunFiles = ReturnType<typeof runFiles>;

export function runsFolder(stateFolder: string): string {
  return join(stateFolder, 'runs');
}

/** The files of one launch. */
export function runFiles(parent: string, id: string) {
  const folder = join(parent, PREFIX + id);
  return {
    id,
    folder,
    job: join(folder, 'job.sh'),
    /** Apart from the rest, because the agent may be given access to it. */
    promptFolder: join(folder, 'prompt'),
    prompt: join(folder, 'prompt', 'message.md'),
    /** Where the terminal's environment, which can differ from ours, has the agent keep its files. */
    storage: join(folder, 'storage'),
    plugin: join(folder, 'plugin'),
    channel: join(folder, 'channel'),
    /** A pipe that the launcher holds open for as long as the server should live. */
    lifeline: join(folder, 'lifeline'),
    serverPid: join(folder, 'server.pid'),
    launcherPid: join(folder, 'launcher.pid'),
    agentPid: join(folder, 'agent.pid'),
    exitCode: join(folder, 'exit-code'),
    progress: join(folder, 'progress.json'),
  };
}

/** Null until the launcher has written the whole line. */
export async function numberIn(path: string): Promise<number | null> {
  const text = await textOf(path);
  return text && /^\d+\n$/.test(text) ? Number(text) : null;
}

/** The launcher's or the server's process, if it still runs. Its number may since have gone to any other program. */
export async function liveProcess(files: RunFiles, which: 'launcherPid' | 'serverPid'): Promise<number | null> {
  const pid = await numberIn(files[which]);
  return pid && (await commandLineOf(pid)).includes(files.id) ? pid : null;
}

export async function readProgress(files: RunFiles): Promise<Progress> {
  return (
    Progress.safeParse(parseJson(await textOf(files.progress))).data ?? {
      v: 1,
      outcome: null,
      reportedUpTo: 0,
      finalChoices: null,
    }
  );
}

export async function saveProgress(files: RunFiles, progress: Progress): Promise<void> {
  await unlessMissing(replaceFile(files.progress, JSON.stringify(progress), OWNER_ONLY_FILE));
}

export function removeFolder(folder: string): Promise<void> {
  return rm(folder, { recursive: true, force: true, maxRetries: 3 });
}

/** Removes what an editor left behind that never came back. Another window's live launch stays. */
export async function removeAbandonedRuns(stateFolder: string): Promise<void> {
  const parent = runsFolder(stateFolder);
  for (const name of await namesIn(parent)) {
    const files = runFiles(parent, name.slice(PREFIX.length));
    const changedAt = (await unlessMissing(stat(files.folder)))?.mtimeMs ?? Date.now();
    if (Date.now() - changedAt > ABANDONED_AFTER_MS && !(await liveProcess(files, 'launcherPid')))
      await removeFolder(files.folder);
  }
}
