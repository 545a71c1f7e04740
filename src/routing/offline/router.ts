import { type Clause, clausesOf, withoutLeadIn } from '../../session/clauses';
import { findPasted, overwrite, ownWords, type Pasted } from '../../session/pasted-text';
import type { FileIndex } from '../../workspace/file-index';
import type { Fact, RouteRequest } from '../decision';
import { findFacts, pathIn } from '../guard/facts';
import type { ExecutionSpec, Route } from '../spec';
import { pinToBrief } from './brief';
import { questionFor } from './clarify';
import { whyExact } from './exactness';
import { isBareReply, isSlashCommand } from './instant';
import { isEnglish, isForeignAndVague, isForeignQuestion } from './language';
import { isQuestion } from './questions';
import { riskOf } from './risk';
import { asksAboutNothing, type Gap, gapIn, refersToEarlierTurn, type Wording } from './vagueness';

/** A longer prompt is passed through whatever it says, so the rules read only this much of it. */
const READ_CHARS = 4000;
const MAX_TARGETS = 8;
const MAX_RECORD_CHARS = 140;

interface Reading extends Wording {
  request: RouteRequest;
  pasted: Pasted[];
  /** The user's own words, constraints included. */
  words: string;
  risk: string | null;
}

type Verdict = { route: Exclude<Route, 'clarify'>; reason: string } | { route: 'clarify'; reason: string; gap: Gap };

/** Routes by rules alone. With a clarification, the brief is still the prompt's: the caller appends the answer. */
export function routeOffline(request: RouteRequest, files: FileIndex | null): ExecutionSpec {
  const { prompt, history } = request;
  const reading = read(request);
  const verdict = decide(reading);
  const { route, reason } = verdict;
  const constraints = constraintsIn(reading.facts);
  const followsUp = reading.memory !== '' && (isBareReply(prompt) || refersToEarlierTurn(reading.task));
  const refersTo = followsUp ? history.at(-1) : undefined;
  const targets = targetsOf(reading, refersTo, files);
  const asked =
    verdict.route === 'clarify' ? questionFor(verdict.gap, prompt, candidates(verdict.gap, request, files)) : null;
  const scope = scopeOf(reading, targets);
  return {
    route,
    reason,
    intent: route === 'answer' ? 'explain' : 'act',
    scope,
    needs_history: followsUp,
    context_policy: targets.length > 0 ? 'targeted' : scope === 'broad' ? 'tree' : 'none',
    target_files: targets,
    risk: reading.risk && route !== 'answer' ? 'high' : scope === 'broad' ? 'medium' : 'low',
    downstream_prompt: route === 'act' ? pinToBrief(prompt, { constraints, files: targets, refersTo }) : prompt,
    memory_record: recordOf(reading),
    constraints,
    question: asked?.question ?? null,
    options: asked?.options ?? [],
    answer: null,
  };
}

function read(request: RouteRequest): Reading {
  const text = request.prompt.slice(0, READ_CHARS);
  const pasted = findPasted(text);
  const facts = findFacts(text);
  const spans = constraintsIn(facts).map((rule) => ({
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
    pasted,
    facts,
    words,
    task,
    clauses: clausesOf(task),
    risk: riskOf(task.replace(/\s+/g, ' ')),
    memory: [...request.history, request.lastMessage ?? ''].join('\n').trim(),
    hasActiveFile: request.activeFile !== null,
  };
}

function decide(reading: Reading): Verdict {
  const { request, words, pasted, risk, memory } = reading;
  const pass = (reason: string): Verdict => ({ route: 'passthrough', reason });
  const mayAsk =
    request.clarification === null && request.attachments.length === 0 && request.prompt.length <= READ_CHARS;
  const ask = (gap: Gap): Verdict => ({ route: 'clarify', reason: WHY_ASK[gap.missing], gap });
  const task: Verdict = { route: 'act', reason: 'It is a task that the agent can start on.' };
  const answer: Verdict = { route: 'answer', reason: 'It asks for an explanation, not a change.' };

  if (isSlashCommand(request.prompt) || /^!\w/.test(request.prompt))
    return pass("It is one of the agent's own commands.");
  if (isBareReply(request.prompt)) {
    return memory === '' && mayAsk ? ask({ missing: 'task', subject: null }) : pass('It is a reply to the agent.');
  }
  if (pasted.some(({ kind }) => kind === 'trace')) return pass('It holds pasted output, which goes on as it is.');
  const english = isEnglish(words);
  const question = english ? isQuestion(reading.clauses, words) : isForeignQuestion(words);
  if (pasted.length > 0) return question ? answer : pass('It holds pasted code, which goes on as it is.');
  if (!english) {
    if (mayAsk && memory === '' && reading.facts.length === 0 && isForeignAndVague(words))
      return ask({ missing: 'symptom', subject: null });
    return question ? answer : pass('The offline rules do not know this language.');
  }
  if (repliesToAgent(reading)) return pass('It is a reply to the agent.');
  if (question && memory !== '' && /^(?:and|same for) (?:the|for|in) [^?]{1,40}\?$/i.test(words.trim())) return task;
  if (question) return mayAsk && asksAboutNothing(reading) ? ask({ missing: 'target', subject: null }) : answer;
  const isOnlyARule = !/[a-zA-Z_\xc0-\u1fff\u3040-\ud7af]/.test(reading.task) && reading.facts.length > 0;
  if (isOnlyARule && memory !== '') return pass('It sets a rule and asks for nothing else.');
  const exact = whyExact(request.prompt.slice(0, READ_CHARS), reading.facts);
  if (exact) return pass(exact);
  const gap = mayAsk && !isOnlyARule ? gapIn(reading) : null;
  if (gap) return ask(gap);
  if (risk) return pass(`It touches ${risk}, where every word counts.`);
  return task;
}

const WHY_ASK: Record<Gap['missing'], string> = {
  task: 'There is nothing for it to refer to.',
  target: 'It does not say what it is about.',
  feature: 'It does not say what to build.',
  symptom: 'It does not say what goes wrong.',
  outcome: 'It does not say what should be different.',
  value: 'It does not give the new value.',
  source: 'It relies on something that the agent cannot see.',
};

/** "no, stop. don't change anything else", or "yes, but…" after the agent has asked. */
function repliesToAgent({ request, clauses, memory }: Reading): boolean {
  if (memory === '' || !clauses[0] || !isBareReply(clauses[0].text)) return false;
  const wasAsked = /\b(?:asked (?:whether|which|if|for|before|how)|proposed|offered|suggested)\b|\?\s*$/i.test(
    request.lastMessage?.slice(-300) ?? request.history.at(-1) ?? '',
  );
  return wasAsked || clauses.every(({ text }: Clause) => isBareReply(text));
}

function constraintsIn(facts: Fact[]): string[] {
  return facts.filter(({ kind }) => kind === 'constraint').map(({ text }) => text);
}

/** Files that the task names or points at. A file that it only rules out is no target. */
function targetsOf({ request, facts, task }: Reading, refersTo: string | undefined, files: FileIndex | null): string[] {
  const rules = constraintsIn(facts);
  const named = facts.flatMap((fact) => {
    const path = pathIn(fact);
    if (path === null || (!task.includes(fact.text) && rules.some((rule) => rule.includes(fact.text)))) return [];
    if (files === null) return path.startsWith('/') ? [] : [path];
    if (files.has(path)) return [path];
    const meant = files.named(path);
    return meant.length === 1 && !/\b(?:add|create|new)(?: an?| new)* $/i.test(task.slice(0, task.indexOf(fact.text)))
      ? meant
      : [];
  });
  const remembered = refersTo?.split(' Files: ')[1]?.split(', ') ?? [];
  const meansOpenFile =
    /\b(?:this|current|open) (?:file|function|class|component|module|test)\b/i.test(task) ||
    (!refersTo && /\b(?:this|here)\W*$/i.test(task.trim()));
  const open =
    request.activeFile && meansOpenFile && named.length === 0 && request.attachments.length === 0
      ? [request.activeFile]
      : [];
  const targets = [
    ...named,
    ...request.attachments.map(({ path }) => path),
    ...open,
    ...remembered.filter((path) => files?.has(path) ?? true),
  ];
  return [...new Set(targets)].slice(0, MAX_TARGETS);
}

function candidates({ subject }: Gap, { activeFile }: RouteRequest, files: FileIndex | null): string[] {
  const matches = subject ? (files?.matching(subject, 3) ?? []) : [];
  return matches.length === 0 && activeFile ? [activeFile] : matches;
}

function scopeOf({ task, facts }: Reading, targets: string[]): ExecutionSpec['scope'] {
  if (
    /\b(?:everywhere|across|throughout|codebase|(?:whole|entire) (?:app|repo|project)|all (?:the )?files)\b/i.test(task)
  )
    return 'broad';
  if (/\b(?:create|scaffold|build|write|set up|add) (?:me )?(?:an? )?new\b|\bfrom scratch\b/i.test(task)) return 'new';
  return targets.length === 1 || facts.some(({ kind }) => kind === 'symbol' || kind === 'test')
    ? 'pinpoint'
    : 'localized';
}

/** The request on one line, without greeting or thanks; for a paste, its first line too. */
function recordOf({ request, pasted }: Reading): string {
  const text = request.prompt.slice(0, READ_CHARS);
  const said = overwrite(text, pasted, ' ').replace(/\s+/g, ' ').trim();
  const core = withoutLeadIn(said).replace(/[ ,.]*\b(?:thanks|thank you|thx|please)\W*$/i, '') || said;
  const lines = pasted[0] ? text.slice(pasted[0].start, pasted[0].end).split('\n') : [];
  const paste =
    lines.find((line) => /error|exception|fail|panic/i.test(line)) ?? lines.find((line) => !/^(?:```|~~~)/.test(line));
  const whole = [core, paste, request.clarification?.answer.slice(0, READ_CHARS)]
    .filter(Boolean)
    .join(' — ')
    .replace(/\s+/g, ' ');
  const characters = [...whole];
  const line = characters.length > MAX_RECORD_CHARS ? `${characters.slice(0, MAX_RECORD_CHARS - 1).join('')}…` : whole;
  return line.replace(/^[a-z](?=[a-z]* )/, (letter) => letter.toUpperCase());
}
