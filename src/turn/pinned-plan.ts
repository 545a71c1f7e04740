// The plan that the user approved last stays with its session.
import type { Step } from '../agents/steps';
import type { Session } from '../session/session';
import { type Store, updateSession } from '../session/store';

/** A turn that is read again cannot put its plan back over a later one. */
export async function pinPlan(store: Store, sessionId: string, plan: NonNullable<Session['plan']>): Promise<void> {
  await updateSession(store, sessionId, (session) =>
    plan.approvedAt > (session.plan?.approvedAt ?? 0) ? { ...session, plan } : session,
  );
}

export async function pinApprovedPlan(store: Store, sessionId: string, steps: readonly Step[]): Promise<void> {
  for (const step of steps) {
    if (step.kind !== 'plan' || !step.isApproved || step.parent || step.text === '') continue;
    await pinPlan(store, sessionId, { text: step.text, approvedAt: step.endedAt ?? step.at });
  }
}
