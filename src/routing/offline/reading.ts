import { type Clause, clausesOf } from '../../text/clauses';
import { findPasted, overwrite, ownWords, type Pasted } from '../../text/pasted';
import type { Fact, RouteRequest } from '../decision';
import { findFacts } from '../guard/facts';
import { constraintsIn } from '../typed';
import { riskOf } from './risk';

/** A longer prompt is passed through whatever it says, so the rules read only this much of it. */
export const READ_CHARS = 4000;

/** A prompt, taken apart once for all the rules. */
export interface Reading {
  request: RouteRequest;
  /** As much of the prompt as is read. */
  text: string;
  pasted: Pasted[];
  facts: Fact[];
  constraints: string[];
  /** The user's own words, without pastes and quotations. */
  words: string;
  /** The same without the constraints. */
  task: string;
  clauses: Clause[];
  risk: string | null;
  /** Earlier turns and the agent's last message. */
  memory: string;
}

export function read(request: RouteRequest): Reading {
  const text = request.prompt.slice(0, READ_CHARS);
  const pasted = findPasted(text);
  const constraints = constraintsIn(request, null).all.filter((rule) => text.includes(rule));
  const facts = [...findFacts(text), ...constraints.map((rule): Fact => ({ kind: 'constraint', text: rule }))];
  const spans = constraints.map((rule) => ({
    start: text.indexOf(rule),
    end: text.indexOf(rule) + rule.length,
  }));
  const words = ownWords(text, pasted);
  const task = overwrite(
    words,
    spans.toSorted((a, b) => a.start - b.start),
    ' ',
  );
  return {
    request,
    text,
    pasted,
    facts,
    constraints,
    words,
    task,
    clauses: clausesOf(task),
    risk: riskOf(task.replace(/\s+/g, ' ')),
    memory: [...request.history, request.lastMessage ?? ''].join('\n').trim(),
  };
}
