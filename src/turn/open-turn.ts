// What must be settled before the agent starts: constraints, the thread, the context and a snapshot.
import * as z from 'zod';
import { AgentId } from '../agents/turn';
import { findConstraints } from '../constraints/wording';
import { isSlashCommand } from '../routing/route';
import { type Adoption, adoptConstraints } from '../session/constraints';
import { backgroundOf, contextFor } from '../session/context';
import { type MemoryMode, threadToResume } from '../session/memory';
import type { Session } from '../session/session';
import { messageOf } from '../workspace/errors';
import { snapshotProblem, takeSnapshot } from '../workspace/snapshots/take';
import type { Pilot } from './pilot';
import { ownWords, Plan } from './plan';

/** Plain data, so that the editor can store it and finish the turn after a reload. */
export const OpenTurn = z.object({
  plan: Plan,
  agent: AgentId,
  sessionId: z.string(),
  startedAt: z.number(),
  resume: z.string().nullable(),
  context: z.string().nullable(),
  /** Null when git could not take one. */
  snapshot: z.string().nullable(),
  /** The standing constraints and this task's own, to check against the files that change. */
  constraints: z.array(z.string()),
  retired: z.array(z.string()),
  notes: z.array(z.string()),
  warnings: z.array(z.string()),
});
export type OpenTurn = z.infer<typeof OpenTurn>;

/** A store or a repository that cannot be used gives a warning. It never holds the prompt back. */
export async function openTurn(pilot: Pilot, plan: Plan, agent: AgentId, memory: MemoryMode): Promise<OpenTurn> {
  const startedAt = Date.now();
  const warnings: string[] = [];
  const [adoption, snapshot] = await Promise.all([
    adopt(pilot, ownWords(plan), warnings),
    takeSnapshot(pilot).catch((error: unknown) => {
      warnings.push(snapshotProblem(error));
      return null;
    }),
  ]);
  const { session, retired, refused } = adoption;
  return {
    plan,
    agent,
    sessionId: session.id,
    startedAt,
    ...threadFor(plan, backgroundOf(adoption), agent, memory),
    snapshot,
    constraints: [...new Set([...session.constraints, ...findConstraints(ownWords(plan))])],
    retired: retired.map(({ text }) => text),
    notes: [],
    warnings: [...warnings, ...refused.map(({ text, reason }) => `"${text}" holds for this turn only. ${reason}`)],
  };
}

/** The context that the turn would carry, without changing the session. */
export function previewContext(plan: Plan, session: Session, agent: AgentId, memory: MemoryMode): string | null {
  return threadFor(plan, backgroundOf(adoptConstraints(session, ownWords(plan))), agent, memory).context;
}

function threadFor(
  plan: Plan,
  session: Session,
  agent: AgentId,
  memory: MemoryMode,
): Pick<OpenTurn, 'resume' | 'context'> {
  if (plan.source === 'terminal' || plan.decision.forward === null) return { resume: null, context: null };
  // A command such as /compact is about the current thread, and would take our block for its argument.
  if (isTypedCommand(plan)) return { resume: threadToResume(session, agent, 'native'), context: null };
  const resume = threadToResume(session, agent, memory);
  return { resume, context: contextFor(session, { agent, resumed: resume !== null }) };
}

export function isTypedCommand(plan: Plan): boolean {
  return plan.decision.forward === ownWords(plan) && isSlashCommand(plan.decision.forward);
}

async function adopt({ store }: Pilot, words: string, warnings: string[]): Promise<Adoption> {
  const adoption = adoptConstraints(await store.read(), words);
  if (adoption.added.length === 0 && adoption.retired.length === 0) return adoption;
  try {
    return { ...adoption, session: await store.update((session) => adoptConstraints(session, words).session) };
  } catch (error) {
    warnings.push(`This prompt's constraints hold for this turn only. ${messageOf(error)}`);
    return adoption;
  }
}
