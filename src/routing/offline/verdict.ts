// Picks the route. The first rule that fits decides.
import type { Route } from '../spec';
import { whyExact } from './exactness';
import { opensNewSubject } from './follow-up';
import { isAgentCommand, isBareReply } from './instant';
import { isEnglish, isForeignAndVague, isForeignQuestion } from './language';
import { isQuestion } from './questions';
import { READ_CHARS, type Reading } from './reading';
import { asksAboutNothing, type Gap, gapIn, isSmallTalk, lacksItsPaste } from './vagueness';

type Verdict = { route: Exclude<Route, 'clarify'>; reason: string } | { route: 'clarify'; reason: string; gap: Gap };

const WHY_ASK: Record<Gap['missing'], string> = {
  task: 'There is nothing for it to refer to.',
  target: 'It does not say what it is about.',
  feature: 'It does not say what to build.',
  symptom: 'It does not say what goes wrong.',
  outcome: 'It does not say what should be different.',
  value: 'It does not give the new value.',
  source: 'It relies on something that the agent cannot see.',
};

export function decide(reading: Reading): Verdict {
  const { request, words, clauses, pasted, risk, memory } = reading;
  const pass = (reason: string): Verdict => ({ route: 'passthrough', reason });
  const isAllThereIs =
    request.clarification === null &&
    request.attachments.length === 0 &&
    !request.hasImages &&
    request.prompt.length <= READ_CHARS;
  // In mid-session the agent knows far more than these rules do, and can ask for itself.
  const mayAsk = isAllThereIs && (memory === '' || opensNewSubject(words, memory));
  const ask = (gap: Gap): Verdict => ({ route: 'clarify', reason: WHY_ASK[gap.missing], gap });
  const task: Verdict = { route: 'act', reason: 'It is a task that the agent can start on.' };
  const answer: Verdict = { route: 'answer', reason: 'It asks for an explanation, not a change.' };

  if (isAgentCommand(request.prompt)) return pass("It is one of the agent's own commands.");
  if (isBareReply(request.prompt)) {
    return mayAsk ? ask({ missing: 'task', subject: null }) : pass('It is a reply to the agent.');
  }
  if (pasted.some(({ kind }) => kind === 'trace')) return pass('It holds pasted output, which goes on as it is.');
  const english = isEnglish(words);
  const question = english ? isQuestion(clauses, words) : isForeignQuestion(words);
  if (pasted.length > 0) return question ? answer : pass('It holds pasted code, which goes on as it is.');
  if (!english) {
    if (mayAsk && reading.facts.length === 0 && isForeignAndVague(words))
      return ask({ missing: 'symptom', subject: null });
    return question ? answer : pass('The offline rules do not know this language.');
  }
  const onlyReplies = memory !== '' && clauses.length > 0 && clauses.every(({ text }) => isBareReply(text));
  if (onlyReplies || isSmallTalk(reading)) return pass('It is a reply to the agent.');
  if (mayAsk && lacksItsPaste(reading)) return ask({ missing: 'symptom', subject: null });
  if (question) return mayAsk && asksAboutNothing(reading) ? ask({ missing: 'target', subject: null }) : answer;
  const isOnlyARule = !/[a-zA-Z_\xc0-\u1fff\u3040-\ud7af]/.test(reading.task) && reading.facts.length > 0;
  const exact = whyExact(reading.text, reading.facts);
  if (exact) return pass(exact);
  const gap = mayAsk && !isOnlyARule ? gapIn(reading) : null;
  if (gap) return ask(gap);
  if (risk) return pass(`It touches ${risk}, where every word counts.`);
  return task;
}
