// Picks the route. The first rule that fits decides.
import { isQuestion } from '../../text/questions';
import type { Route } from '../spec';
import { opensNewSubject } from './follow-up';
import { isAgentCommand, isBareReply } from './instant';
import { isEnglish } from './language';
import { READ_CHARS, type Reading } from './reading';
import { whyExact } from './risk';
import { type Gap, gapIn, WHY_ASK } from './vagueness';

type Verdict = { route: Exclude<Route, 'clarify'>; reason: string } | { route: 'clarify'; reason: string; gap: Gap };

export function decide(reading: Reading): Verdict {
  const { request, words, clauses, pasted, risk, memory } = reading;
  const pass = (reason: string): Verdict => ({ route: 'passthrough', reason });
  if (isAgentCommand(request.prompt)) return pass("It is one of the agent's own commands.");
  if (pasted.some(({ kind }) => kind === 'trace')) return pass('It holds pasted output, which goes on as it is.');

  const isAllThereIs =
    request.clarification === null &&
    request.attachments.length === 0 &&
    !request.hasImages &&
    request.prompt.length <= READ_CHARS;
  const question = isQuestion(clauses, words);
  // In mid-session the agent knows far more than these rules do, and can ask for itself.
  const mayAsk = isAllThereIs && !question && (memory === '' || opensNewSubject(words, memory));
  const gap = mayAsk ? gapIn(reading) : null;
  if (gap) return { route: 'clarify', reason: WHY_ASK[gap.missing], gap };
  if (isBareReply(request.prompt)) return pass('It is a reply to the agent.');
  if (question) return { route: 'answer', reason: 'It asks for an explanation, not a change.' };
  if (pasted.length > 0) return pass('It holds pasted code, which goes on as it is.');
  if (!isEnglish(words)) return pass('The offline rules do not know this language.');
  const reason = whyExact(reading.text, reading.facts) ?? (risk && `It touches ${risk}, where every word counts.`);
  return reason ? pass(reason) : { route: 'act', reason: 'It is a task that the agent can start on.' };
}
