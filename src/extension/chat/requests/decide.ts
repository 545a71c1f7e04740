// The user's answer to a request on a card.
import type { Answer } from '../../../agents/requests';
import { inert } from '../../../text/inert';
import { pinPlan } from '../../../turn/pinned-plan';
import type { Turn } from '../../../turn/turn';
import type { FolderChat } from '../folder-chat';
import { closePlan, editPlan } from './plan-editor';
import { FINAL_PLAN } from './request-of';

interface Named {
  cardId: string;
  requestId: string;
}

/** A click on a request that is no longer open does nothing. */
export async function decide(
  chat: FolderChat,
  { cardId, requestId, answer }: Named & { answer: Answer },
): Promise<void> {
  const { history, store } = chat.editorFolder;
  const turn = history.turn(cardId);
  const request = turn && history.requestOf(turn);
  if (!turn || request?.id !== requestId) return;
  if (request.kind !== 'plan') return chat.dispatcher.agent.terminal?.answer(requestId, answer);
  if (requestId === FINAL_PLAN) await answerByPrompt(chat, turn, request.text, answer);
  else {
    const worded = answer.kind === 'deny' ? { ...answer, reason: changesIn(answer) } : answer;
    await chat.dispatcher.agent.terminal?.answer(requestId, worded);
  }
  await closePlan(store, turn, request);
}

export async function openPlan(
  { editorFolder: { history, store } }: FolderChat,
  { cardId, requestId }: Named,
): Promise<void> {
  const turn = history.turn(cardId);
  const request = turn && history.requestOf(turn);
  if (turn && request?.kind === 'plan' && request.id === requestId) await editPlan(store, turn, request);
}

async function answerByPrompt(chat: FolderChat, turn: Turn, proposed: string, answer: Answer): Promise<void> {
  const { agent, sessionId } = turn;
  if (!agent) return;
  if (answer.kind === 'deny') {
    // Most of an edited plan is the agent's words, which set no constraint.
    const ownLength = answer.reason.length;
    await chat.prompts.answerPlan(turn, { prompt: changesIn(answer), ownLength, wants: { agent, mode: 'plan' } });
  }
  if (answer.kind !== 'approve') return;
  const { text, mode } = answer;
  const prompt =
    text === proposed ? 'Implement the plan.' : `Implement the plan as I have amended it:\n\n${inert(text)}`;
  if (!(await chat.prompts.answerPlan(turn, { prompt, continues: turn.id, wants: { agent, mode } }))) return;
  chat.choices.leavePlanMode(agent, mode);
  await pinPlan(chat.editorFolder.store, sessionId, { text, approvedAt: Date.now() });
}

function changesIn({ reason, editedPlan }: Extract<Answer, { kind: 'deny' }>): string {
  return [reason, editedPlan && `Go on from my version of the plan:\n\n${inert(editedPlan)}`]
    .filter(Boolean)
    .join('\n\n');
}
