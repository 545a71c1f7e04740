// The files of one thread. Claude Code moves them to another project's folder when it enters a worktree, or on `/cd`.
import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { unlessMissing } from '../../../workspace/errors';
import type { Environment } from '../../../workspace/state-folder';
import { followJsonLines, namesIn, parseJson, textOf } from '../../files';
import type { Conversation } from './conversation';
import { withoutCopies } from './copies';
import { costBefore } from './cost';
import { isWorthParsing, parseRow, type Row } from './rows';
import { findTranscript, MODEL_CALLS } from './storage';

/** Some disks keep a file's time in steps of two seconds. */
const FILE_TIME_SLACK_MS = 2000;

const SubagentFacts = z.object({ toolUseId: z.string() });

type ReadFile = (path: string) => Promise<boolean>;

export function followThread(
  thread: { id: string; path: string | null; offset: number },
  take: (row: Row) => void,
  env: Environment,
) {
  const readOn = followRows(thread.offset, take);
  let hasLookedBack = thread.offset === 0;
  const readRows: ReadFile = (file) => {
    const cost = !hasLookedBack && costBefore(file, thread.offset);
    if (cost) take(cost);
    hasLookedBack = true;
    return readOn(file);
  };
  const subagents = new Map<string, ReadFile>();
  let { path } = thread;

  return {
    async readTranscript(): Promise<void> {
      if (path && (await readRows(path))) return;
      path = await findTranscript(thread.id, env);
      if (path) await readRows(path);
    },
    /** Those that were last written before `since` have nothing to add. */
    async readSubagents(conversation: Conversation, since: number): Promise<void> {
      if (!path) return;
      const folder = join(path.replace(/\.jsonl$/, ''), 'subagents');
      for (const name of await namesIn(folder, { recursive: true })) {
        if (!name.endsWith('.jsonl') && !name.endsWith(MODEL_CALLS)) continue;
        const file = join(folder, name);
        if (!subagents.has(name) && !(await isWrittenSince(file, since))) continue;
        const read = subagents.get(name) ?? followSubagent(name, conversation);
        subagents.set(name, read);
        await read(file);
      }
    },
  };
}

function followRows(offset: number, take: (row: Row) => void): ReadFile {
  const takeRow = withoutCopies(take);
  const takeLine = (line: unknown): void => {
    const row = parseRow(line);
    if (row) takeRow(row);
  };
  return followJsonLines('', offset, takeLine, isWorthParsing);
}

function followSubagent(name: string, conversation: Conversation): ReadFile {
  if (name.endsWith(MODEL_CALLS)) return followJsonLines('', 0, conversation.modelCallReader());
  let callId: string | undefined;
  const read = followRows(
    0,
    conversation.subagentReader(() => callId ?? name),
  );
  return async (path) => {
    callId ??= SubagentFacts.safeParse(parseJson(await textOf(path.replace(/\.jsonl$/, '.meta.json')))).data?.toolUseId;
    return read(path);
  };
}

async function isWrittenSince(path: string, time: number): Promise<boolean> {
  return ((await unlessMissing(stat(path)))?.mtimeMs ?? 0) >= time - FILE_TIME_SLACK_MS;
}
