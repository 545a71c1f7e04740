import type { Step } from '../agents/steps';
import { isBareReply } from '../routing/offline/instant';
import type { Decisions } from '../session/decided';
import type { ReadExchange } from '../session/dialogue';
import type { Store } from '../session/store';
import { unique } from '../text/lists';
import { maskStored } from '../workspace/known-secrets';
import { wholeReply } from './life/outcome';
import { asTyped } from './masked';
import { readStepsOf } from './steps/log';
import { readTurn } from './turn-store';

/** Reads what was said and decided in a session's turns, for a thread that has missed them. */
export function exchangeReader(store: Store, sessionId: string): ReadExchange {
  return (id) => {
    const turn = readTurn(store, { sessionId, id });
    if (!turn) return null;
    const { prompt, clarification, edited, decision, attachments, images, steering } = asTyped(turn);
    const attached = [...attachments.map(({ text }) => text), ...images.map(({ path }) => `[Image: ${path}]`)];
    const steps = readStepsOf(store, turn, ['plan', 'question', 'tasks', 'message']).filter(({ parent }) => !parent);
    const stored = {
      prompt: [prompt, clarification?.answer, edited && decision?.brief, ...attached].filter(Boolean).join('\n'),
      steering,
    };
    const masked = maskStored(store.stateFolder, { ...stored, reply: wholeReply(turn) ?? decision?.answer ?? null });
    // The user also speaks when turning a plan down, which is no steering.
    const remarks = steps.flatMap((step) => (step.kind === 'message' && step.from === 'user' ? step.text : []));
    const others = unique(remarks).filter((text) => !masked.steering.some((each) => each.trim() === text.trim()));
    return {
      ...masked,
      ...decisionsIn(steps),
      steering: [...masked.steering, ...others],
      isTask: !isBareReply(prompt) && !turn.continues,
      asStored: () => ({ ...stored, steering: [...stored.steering, ...others] }),
    };
  };
}

function decisionsIn(steps: Step[]): Decisions {
  const plan = steps.findLast((step) => step.kind === 'plan' && step.text !== '' && step.isApproved !== false);
  return {
    plan: plan?.kind === 'plan' ? { text: plan.text, isApproved: plan.isApproved } : null,
    answers: steps.flatMap((step) =>
      step.kind === 'question' && step.answer !== null ? { question: step.question, answer: step.answer } : [],
    ),
    taskChanges: steps.filter(({ kind }) => kind === 'tasks'),
  };
}
