import { withoutLeadIn } from '../../text/clauses';
import { oneLine } from '../../text/clip';
import { pointsAtOpenFile } from '../../text/open-file';
import { overwrite } from '../../text/pasted';
import type { FileIndex } from '../../workspace/file-index';
import type { RouteRequest } from '../decision';
import { pathIn } from '../guard/facts';
import { type ExecutionSpec, summaryOf } from '../spec';
import { refersToEarlierTurn } from './follow-up';
import { isBareReply } from './instant';
import { READ_CHARS, type Reading, read } from './reading';
import { type Gap, questionFor } from './vagueness';
import { decide } from './verdict';

const MAX_TARGETS = 8;
const MAX_RECORD_CHARS = 140;

/** Routes by rules alone. They write no brief, so `downstream_prompt` is the prompt. */
export function routeOffline(request: RouteRequest, files: FileIndex | null): ExecutionSpec {
  const { prompt } = request;
  const reading = read(request);
  const verdict = decide(reading);
  const { route, reason } = verdict;
  const { constraints } = reading;
  const followsUp = reading.memory !== '' && (isBareReply(prompt) || refersToEarlierTurn(reading.task));
  const targets = targetsOf(reading, followsUp, files);
  const asked = verdict.route === 'clarify' ? questionFor(verdict.gap, candidates(verdict.gap, request, files)) : null;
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
    downstream_prompt: prompt,
    memory_record: summaryOf(recordOf(reading)),
    constraints,
    question: asked?.question ?? null,
    options: asked?.options ?? [],
    answer: null,
  };
}

/** Files that the task names or points at. A file that it only rules out is no target. */
function targetsOf(
  { request, facts, constraints, task }: Reading,
  followsUp: boolean,
  files: FileIndex | null,
): string[] {
  const named = facts.flatMap((fact) => {
    const path = pathIn(fact);
    if (path === null || (!task.includes(fact.text) && constraints.some((rule) => rule.includes(fact.text)))) return [];
    if (files === null) return path.startsWith('/') ? [] : [path];
    if (files.has(path)) return [path];
    const meant = files.named(path);
    return meant.length === 1 && !/\b(?:add|create|new)(?: an?| new)* $/i.test(task.slice(0, task.indexOf(fact.text)))
      ? meant
      : [];
  });
  const meansOpenFile =
    pointsAtOpenFile(task) || (!followsUp && !request.hasImages && /\b(?:this|here)\W*$/i.test(task.trim()));
  const open =
    request.activeFile && meansOpenFile && named.length === 0 && request.attachments.length === 0
      ? [request.activeFile]
      : [];
  const targets = [...named, ...request.attachments.flatMap(({ path }) => path || []), ...open];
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
function recordOf({ request, text, pasted }: Reading): string {
  const said = overwrite(text, pasted, ' ').replace(/\s+/g, ' ').trim();
  const core = withoutLeadIn(said).replace(/[ ,.]*\b(?:thanks|thank you|thx|please)\W*$/i, '') || said;
  const lines = pasted[0] ? text.slice(pasted[0].start, pasted[0].end).split('\n') : [];
  const paste =
    lines.find((line) => /error|exception|fail|panic/i.test(line)) ?? lines.find((line) => !/^(?:```|~~~)/.test(line));
  const whole = [core, paste, request.clarification?.answer.slice(0, READ_CHARS)].filter(Boolean).join(' — ');
  return oneLine(whole, MAX_RECORD_CHARS).replace(/^[a-z](?=[a-z]* )/, (letter) => letter.toUpperCase());
}
