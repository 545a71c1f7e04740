// What the user typed: the text that always reaches the agent, and the constraints in it.

import { identityOf } from '../constraints/derive';
import type { Proposal } from '../constraints/proposal';
import { readPrompt } from '../constraints/read';
import { inert } from '../text/inert';
import type { RouteRequest } from './decision';
import { isBareReply } from './offline/instant';

export const MAX_PROMPT_BYTES = 4 * 2 ** 20;

export function assertSendable(prompt: string): void {
  if (prompt.trim() === '') throw new Error('The prompt is empty. Say what the agent should do.');
  if (Buffer.byteLength(prompt) > MAX_PROMPT_BYTES) {
    throw new Error(
      `The prompt is over the limit of ${MAX_PROMPT_BYTES / 2 ** 20} MB. Save the long part in a file and name that file instead.`,
    );
  }
}

/** The prompt, and the answer to our question if there was one. */
export function typedText({ prompt, clarification }: RouteRequest): string {
  const answer = clarification?.answer.trim();
  // "Yes" or "the second" means nothing without its question.
  const topic = answer && isBareReply(answer) ? ` (asked "${inert(clarification?.question ?? '')}")` : '';
  const typed = answer ? `${prompt}\n\nClarification${topic}: ${answer}` : prompt;
  assertSendable(typed);
  return typed;
}

/** Each is a substring of the prompt or of the answer. */
export interface Quotes {
  all: string[];
  standing: string[];
  suggested: string[];
}

export function constraintsIn(request: RouteRequest, proposal: Proposal | null): Quotes {
  const { prompt, ownLength, pasted, clarification, standingConstraints } = request;
  const own = [prompt.slice(0, ownLength), ...(clarification ? [clarification.answer] : [])].join('\n');
  const found = readPrompt(own, { standing: [], turnId: null, folder: '', pasted, proposal });
  const known = new Set(standingConstraints.map(identityOf));
  return {
    all: [...found.standing, ...found.task].map(({ text }) => text).sort((a, b) => own.indexOf(a) - own.indexOf(b)),
    standing: found.standing.map(({ text }) => text),
    suggested: found.suggested.filter((quote) => !known.has(identityOf(quote))),
  };
}
