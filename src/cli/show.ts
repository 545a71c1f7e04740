// `prpt show`.
import { AGENT_NAMES } from '../agents/installed';
import type { Step, Task } from '../agents/steps';
import { oneLine } from '../text/clip';
import { joined } from '../text/lists';
import { count, plural } from '../text/numbers';
import { duration, timeText } from '../text/time';
import { findTurn, isQuestion } from '../turn/find-turn';
import { readSteps } from '../turn/steps/log';
import { isRunning, type Turn } from '../turn/turn';
import { endOrphans } from './orphans';
import { labelled, printJson, printText, UsageError } from './output';
import { resultJson } from './result-json';
import { questionText } from './show-decision';
import { checkoutFor, type FolderOptions } from './workspace';

const LINE_LENGTH = 160;
const FAILURE_LINES = 10;
const LABEL_WIDTH = 12;
const SPEAKERS = { agent: 'Agent', user: 'You', hook: 'Sent back' };
const DECISIONS = { allowed: 'Allowed', denied: 'Denied', refused: 'Refused' };

export async function showCommand(
  start: string | undefined,
  options: FolderOptions & { json?: boolean },
): Promise<void> {
  if (start === '') throw new UsageError('The id of the turn cannot be empty.');
  const checkout = checkoutFor(options);
  await endOrphans(checkout);
  const found = await findTurn(checkout, start);
  if (!found && start) throw new Error(`There is no turn "${start}". To send that as a task: prpt -- show ${start}`);
  if (!found) throw new Error('This project has no turn yet.');
  if (options.json) printJson(resultJson(checkout, found));
  else printText(turnText(found.turn, readSteps(checkout.store, found.turn).steps));
}

function turnText(turn: Turn, steps: Step[]): string {
  const { id, agent, createdAt, decision, lastMessage, error } = turn;
  const status = isQuestion(turn) ? 'asked' : turn.phase;
  const question = isQuestion(turn) && decision && questionText(decision);
  const isReplyShown = steps.some((step) => step.kind === 'message' && step.from === 'agent');
  const parts = [
    joined(`Turn ${id}`, status, agent && AGENT_NAMES[agent], timeText(createdAt)),
    turn.prompt.replace(/^/gm, '> '),
    stepsText(steps, isRunning(turn)),
    question || decision?.answer || (!isReplyShown && lastMessage),
    error,
    [...turn.notes, ...turn.warnings].join('\n'),
    labelled(turn.receipt),
  ];
  return parts.filter(Boolean).join('\n\n');
}

/** A subagent's steps stand indented below it. */
function stepsText(steps: Step[], isLive: boolean): string {
  const ids = new Set(steps.map(({ id }) => id));
  const children = new Map<string | undefined, Step[]>();
  for (const step of steps) {
    const parent = ids.has(step.parent ?? '') ? step.parent : undefined;
    const siblings = children.get(parent) ?? [];
    children.set(parent, siblings);
    siblings.push(step);
  }
  const linesUnder = (parent?: string): string[] =>
    (children.get(parent) ?? []).flatMap((step) => {
      const [label, text] = rowOf(step, isLive);
      const lines = text.trimEnd().split('\n');
      const own = lines.map((line, index) => `${(index === 0 ? label : '').padEnd(LABEL_WIDTH)}${line}`.trimEnd());
      return [...own, ...linesUnder(step.id).map((line) => `  ${line}`)];
    });
  return linesUnder().join('\n');
}

function rowOf(step: Step, isLive: boolean): [label: string, text: string] {
  const state = step.endedAt === null ? (isLive ? 'running' : 'not seen to end') : null;
  const noted = (text: string, ...notes: (string | false | null)[]): string =>
    oneLine(text, LINE_LENGTH) + (notes.some(Boolean) ? ` (${notes.filter(Boolean).join(', ')})` : '');
  switch (step.kind) {
    case 'message':
      return [SPEAKERS[step.from], step.text];
    case 'reasoning':
      return ['Thought', noted(step.text)];
    case 'command': {
      const { command, exitCode, isBackground, cwd, output, at, endedAt } = step;
      const place = cwd !== undefined && cwd !== '.' && `in ${cwd}`;
      const ending = state ?? (exitCode === null ? 'no exit code' : `exit ${exitCode}`);
      const line = noted(
        command,
        place,
        isBackground && 'background',
        ending,
        endedAt !== null && duration(endedAt - at),
      );
      const failure = exitCode ? output.trimEnd().split('\n').slice(-FAILURE_LINES).filter(Boolean) : [];
      return ['Ran', [line, ...failure.map((each) => `| ${each}`)].join('\n')];
    }
    case 'read':
      return ['Read', step.path];
    case 'edit':
      return step.hasFailed ? ['Not edited', step.path] : ['Edited', noted(step.path, state)];
    case 'tool':
      return ['Tool', noted(`${step.name} ${step.input}`, state, step.hasFailed && 'failed')];
    case 'subagent':
      return ['Subagent', noted(step.task, state)];
    case 'approval':
      return [step.decision ? DECISIONS[step.decision] : 'Asks for', `${noted(step.what)}\n${step.reason}`];
    case 'question':
      return ['Asked', `${step.question}\n${step.answer === null ? '(no answer)' : `Answer: ${step.answer}`}`];
    case 'plan':
      return [
        'Plan',
        `${step.isApproved === null ? '' : step.isApproved ? '(approved)\n' : '(not approved)\n'}${step.text}`,
      ];
    case 'tasks':
      return ['Tasks', step.tasks.map(taskText).join('\n')];
    case 'rollover':
      return ['Rolled over', `dropped ${plural(step.dropped, 'old result')} and the reasoning`];
    case 'compaction':
      return ['Compacted', step.tokensBefore === null ? '' : `from ${count(step.tokensBefore)} tokens`];
  }
}

function taskText({ id, text, status }: Task): string {
  return [`${id}.`, text, status && `(${status.replace('-', ' ')})`].filter(Boolean).join(' ');
}
