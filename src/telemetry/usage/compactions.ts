// A compaction that the user asks for in the agent belongs to no turn, so only the transcript tells of it.

import type { AgentId } from '../../agents/profiles';
import { archiveOf } from '../../agents/read-turns';
import { type ModelUsage, sumByTerms } from '../../models/usage';
import type { Environment } from '../../workspace/state-folder';
import { requestsIn } from './index-entry';
import { indexed, measured } from './index-store';

export interface Compactions {
  count: number;
  /** Of the requests that wrote their summaries. */
  usage: ModelUsage[];
}

export async function compactionsBetween(
  { agent, threadId, from, to }: { agent: AgentId; threadId: string; from: number; to: number },
  env: Environment,
): Promise<Compactions> {
  const isBetween = (at: number): boolean => at > from && at < to;
  const usages: ModelUsage[] = [];
  let count = 0;
  for (const file of await archiveOf(agent).filesOf(threadId, env)) {
    const transcript = measured(agent, file);
    if (!transcript || transcript.changedAt < from) continue;
    const entry = await indexed(transcript, { env, isKept: true });
    count += entry.compactions.filter(isBetween).length;
    for (const { isCompaction, at, usage } of requestsIn(entry)) if (isCompaction && isBetween(at)) usages.push(usage);
  }
  return { count, usage: sumByTerms(usages) };
}
