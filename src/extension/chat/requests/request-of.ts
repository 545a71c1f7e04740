// What a turn's card asks of the user.
import type { Activity } from '../../../agents/activity';
import { askedInSteps, type UserRequest } from '../../../agents/requests';
import type { Step } from '../../../agents/steps';
import { isInEditor, isRunning, type Turn } from '../../../turn/turn';

/** Some agents end their turn with the plan, and take the answer as the next prompt. This is the id of that request. */
export const FINAL_PLAN = 'final-plan';

/** `steps` is called only for a turn that may be asking something. */
export function requestOf(
  turn: Turn,
  activity: Activity | null,
  isLatest: boolean,
  steps: () => Step[],
): UserRequest | null {
  if (isRunning(turn) && activity?.waiting?.request) return activity.waiting.request;
  if (turn.phase === 'waiting') {
    const asked = !activity || activity.waiting?.kind === 'approval' ? askedInSteps(steps()) : null;
    return asked && { ...asked, id: null };
  }
  if (turn.phase !== 'finished' || !isLatest || turn.nextId || !isInEditor(turn)) return null;
  const plan = steps().findLast((step) => step.kind === 'plan' && !step.parent);
  const isOpen = plan?.kind === 'plan' && plan.isApproved === null && plan.endedAt !== null;
  return isOpen ? { kind: 'plan', text: plan.text, id: FINAL_PLAN } : null;
}
