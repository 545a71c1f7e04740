import { clausesOf, withoutLeadIn } from '../../text/clauses';
import { oneLine } from '../../text/clip';
import { pointsAtOpenFile } from '../../text/open-file';
import { overwrite } from '../../text/pasted';
import { type Prose, readProse } from '../../text/prose';
import { isQuestion } from '../../text/questions';
import type { FileIndex } from '../../workspace/file-index';
import type { Fact, RouteRequest } from '../decision';
import { findFacts, pathIn } from '../guard/facts';
import { type ExecutionSpec, plainSpec, summaryOf } from '../spec';
import { constraintsIn } from '../typed';
import { opensNewSubject, refersToEarlierTurn } from './follow-up';
import { isAgentCommand, isBareReply } from './instant';
import { riskOf, whyExact } from './passthrough';
import { questionAbout } from './vagueness';

/** A longer prompt is passed through whatever it says, so the rules read only this much of it. */
const READ_CHARS = 4000;
const MAX_TARGETS = 8;
const MAX_RECORD_CHARS = 140;
const BROAD = /\b(?:everywhere|across|throughout|codebase|(?:whole|entire) (?:app|repo|project)|all (?:the )?files)\b/i;
const NEW = /\b(?:create|scaffold|build|write|set up|add) (?:me )?(?:an? )?new\b|\bfrom scratch\b/i;

interface Reading extends Prose {
  request: RouteRequest;
  /** As much of the prompt as is read. */
  text: string;
  facts: Fact[];
  constraints: string[];
  /** The user's own words without the constraints. */
  task: string;
  /** Earlier turns and the agent's last message. */
  memory: string;
}

/** Routes by rules alone. They write no brief, so `downstream_prompt` is the prompt. */
export function routeOffline(request: RouteRequest, files: FileIndex | null): ExecutionSpec {
  const text = request.prompt.slice(0, READ_CHARS);
  const prose = readProse(text);
  const constraints = constraintsIn(request, null).all.filter((rule) => text.includes(rule));
  const spans = constraints.map((rule) => ({ start: text.indexOf(rule), end: text.indexOf(rule) + rule.length }));
  const task = overwrite(
    prose.words,
    spans.toSorted((a, b) => a.start - b.start),
    ' ',
  );
  const memory = [...request.history, request.lastMessage ?? ''].join('\n').trim();
  const reading = { ...prose, request, text, facts: findFacts(text), constraints, task, memory };

  const verdict = decide(reading, files);
  const followsUp = memory !== '' && (isBareReply(text) || refersToEarlierTurn(task));
  const targets = targetsOf(reading, followsUp, files);
  const isOneSpot = targets.length === 1 || reading.facts.some(({ kind }) => kind === 'symbol' || kind === 'test');
  const scope = BROAD.test(task) ? 'broad' : NEW.test(task) ? 'new' : isOneSpot ? 'pinpoint' : 'localized';
  return {
    ...plainSpec(verdict.route, '', ''),
    ...verdict,
    intent: verdict.route === 'answer' ? 'explain' : 'act',
    scope,
    needs_history: followsUp,
    context_policy: targets.length > 0 ? 'targeted' : scope === 'broad' ? 'tree' : 'none',
    target_files: targets,
    risk: riskOf(task) && verdict.route !== 'answer' ? 'high' : scope === 'broad' ? 'medium' : 'low',
    downstream_prompt: request.prompt,
    memory_record: summaryOf(recordOf(reading)),
    constraints,
  };
}

/** The first rule that fits decides. */
function decide(reading: Reading, files: FileIndex | null): Pick<ExecutionSpec, 'route' | 'reason'> {
  const { request, text, words, task, facts, constraints, pasted, memory } = reading;
  const pass = (reason: string) => ({ route: 'passthrough' as const, reason });
  if (isAgentCommand(text)) return pass("It is one of the agent's own commands.");
  if (pasted.some(({ kind }) => kind === 'trace')) return pass('It holds pasted output, which goes on as it is.');
  if (isQuestion(clausesOf(task), words))
    return { route: 'answer', reason: 'It asks for an explanation, not a change.' };

  const hasMore =
    request.clarification || request.attachments.length > 0 || request.hasImages || text !== request.prompt;
  const isOnlyARule = constraints.length > 0 && !/[\p{L}\p{N}]/u.test(task);
  // In mid-session the agent knows far more than these rules do, and can ask for itself.
  const mayAsk = !hasMore && !isOnlyARule && facts.length === 0 && (memory === '' || opensNewSubject(words, memory));
  const asked = mayAsk && questionAbout(task, request.activeFile, files);
  if (asked) return { route: 'clarify', ...asked };
  if (isBareReply(request.prompt)) return pass('It is a reply to the agent.');
  if (pasted.length > 0) return pass('It holds pasted code, which goes on as it is.');
  const risk = riskOf(task);
  const reason =
    whyExact(text, facts.length + constraints.length) ?? (risk && `It touches ${risk}, where every word counts.`);
  return reason ? pass(reason) : { route: 'act', reason: 'It is a task that the agent can start on.' };
}

/** Files that the task names or points at. A file that it only rules out is no target. */
function targetsOf(
  { request, facts, constraints, task }: Reading,
  followsUp: boolean,
  files: FileIndex | null,
): string[] {
  const { activeFile, attachments, hasImages } = request;
  const named = facts.flatMap((fact) => {
    const path = pathIn(fact);
    if (path === null || (!task.includes(fact.text) && constraints.some((rule) => rule.includes(fact.text)))) return [];
    if (files === null) return path.startsWith('/') ? [] : [path];
    const isCreated = /\b(?:add|create|new)(?: an?| new)* $/i.test(task.slice(0, task.indexOf(fact.text)));
    const meant = files.has(path) ? [path] : isCreated ? [] : files.named(path);
    return meant.length === 1 ? meant : [];
  });
  const meansOpenFile =
    pointsAtOpenFile(task) || (!followsUp && !hasImages && /\b(?:this|here)\W*$/i.test(task.trim()));
  if (activeFile && meansOpenFile && named.length + attachments.length === 0) return [activeFile];
  return [...new Set([...named, ...attachments.flatMap(({ path }) => path || [])])].slice(0, MAX_TARGETS);
}

/** The request on one line, without greeting or thanks; for a paste, its first line too. */
function recordOf({ request, text, pasted }: Reading): string {
  const said = overwrite(text, pasted, ' ').replace(/\s+/g, ' ').trim();
  const core = withoutLeadIn(said).replace(/[ ,.]*\b(?:thanks|thank you|thx|please)\W*$/i, '') || said;
  const lines = pasted[0] ? text.slice(pasted[0].start, pasted[0].end).split('\n') : [];
  const paste =
    lines.find((line) => /error|exception|fail|panic/i.test(line)) ?? lines.find((line) => !/^(?:```|~~~)/.test(line));
  const whole = [core, paste, request.clarification?.answer.slice(0, READ_CHARS)].filter(Boolean).join(' — ');
  return oneLine(whole, MAX_RECORD_CHARS).replace(/^[a-z](?=[a-z]* )/, (letter) => letter.toUpperCase());
}
