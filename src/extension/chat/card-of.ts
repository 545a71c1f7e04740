// How a stored turn or notice reads as a card.

import { sep } from 'node:path';
import type { Activity } from '../../agents/activity';
import { AGENT_NAMES } from '../../agents/installed';
import type { UserRequest } from '../../agents/requests';
import type { AgentId } from '../../agents/turn';
import type { RefusalRecord } from '../../session/constraints/enforcement';
import { saysSomething, verifyLine } from '../../telemetry/report/receipt-lines';
import { timeText } from '../../text/time';
import { earlierReplies } from '../../turn/life/outcome';
import { isRunning, type Turn } from '../../turn/turn';
import type { Notice } from '../../turn/turn-store';
import { unenforcedWarning } from '../../turn/unenforced';
import { actions, problem } from '../problems';
import { type Action, ActionId, type NoticeCard, type Problem, type TurnCard } from './cards';
import { fileLinksIn } from './file-links';

/** What a card shows besides its stored turn. */
export interface Passing extends Pick<TurnCard, 'request' | 'editedPlan'> {
  activity: Activity | null;
  refusals: RefusalRecord[];
  snapshots: TurnCard['snapshots'];
  installed: AgentId[];
  /** Why this window could not send the turn, with the next step. */
  obstacle: Problem | null;
  advice: Problem | null;
}

export function turnCard(
  turn: Turn,
  { activity, refusals, snapshots, installed, obstacle, advice, request, editedPlan }: Passing,
): TurnCard {
  const {
    v,
    sessionId,
    owner,
    wants,
    memory,
    smallModelCalls,
    estimates,
    agent,
    run,
    error,
    limit,
    verify,
    warnings,
    ...shown
  } = turn;
  const named = agent ?? (turn.phase === 'starting' && wants.agent);
  const live = isRunning(turn) && activity ? withShortPaths(activity, run?.cwd) : null;
  const other = installed.find((id) => id !== agent);
  const elsewhere: Action[] = other ? [{ id: 'continueElsewhere', label: `Continue in ${AGENT_NAMES[other]}` }] : [];
  const unenforced = unenforcedWarning(turn);
  const problems = [
    live?.retry && { message: untilReset(live.retry), actions: elsewhere },
    limit && { message: untilReset(limit), actions: [...elsewhere, ...actions('retry')] },
    obstacle ?? (!limit && failureOf(turn)),
  ];
  const remarks = [
    routingProblem(turn),
    advice ?? (unenforced !== null && problem(unenforced, 'runDoctor')),
    ...warnings.map((warning) => problem(warning)),
  ];
  // Format 2 knew only verify.
  const tested = turn.checks ? [] : verifyLine(verify).map(({ label, value }) => `${label} ${value}`);
  return {
    ...shown,
    checkRetries: run?.checkRetries,
    agentName: named ? AGENT_NAMES[named] : null,
    earlierReplies: earlierReplies(turn),
    links: fileLinksIn([...earlierReplies(turn), turn.lastMessage].join('\n'), run?.cwd),
    startedAt: run?.startedAt ?? null,
    activity: live,
    request: request && withShortEdits(request, run?.cwd),
    editedPlan,
    refusals,
    snapshots,
    notes: [...turn.notes, ...tested],
    receipt: turn.receipt.filter(saysSomething),
    remarks: remarks.filter(isThere),
    problems: problems.filter(isThere).map((each) => (turn.nextId ? withoutSecondTry(each) : each)),
  };
}

function isThere(each: Problem | null | false | undefined): each is Problem {
  return Boolean(each);
}

function withoutSecondTry({ message, actions }: Problem): Problem {
  return { message, actions: actions.filter(({ id }) => id !== 'retry' && id !== 'continueElsewhere') };
}

export function noticeCard({ v, sessionId, restartOwner, ...notice }: Notice): NoticeCard {
  const isKnown = (action: Notice['actions'][number]): action is Action => ActionId.safeParse(action.id).success;
  return { ...notice, actions: notice.actions.filter(isKnown) };
}

/** What awaits an approval is shown exactly as it is. */
function withShortPaths(activity: Activity, cwd: string | undefined): Activity {
  const short = (text: string): string => (cwd ? text.replaceAll(cwd + sep, '') : text);
  const waiting = activity.waiting && { ...activity.waiting, request: undefined };
  return { ...activity, doing: activity.doing && short(activity.doing), waiting };
}

function withShortEdits(request: UserRequest, cwd: string | undefined): UserRequest {
  if (request.kind !== 'approval' || !cwd) return request;
  const short = (path: string): string => (path.startsWith(cwd + sep) ? path.slice(cwd.length + 1) : path);
  return { ...request, edits: request.edits.map(({ path, diff }) => ({ path: short(path), diff })) };
}

function untilReset({
  message,
  resetsAt,
  attempt,
}: {
  message: string;
  resetsAt: number | null;
  attempt?: number | null;
}): string {
  const parts = [
    message.trim(),
    attempt && `Attempt ${attempt}.`,
    resetsAt && `The limit resets at ${timeText(resetsAt)}.`,
  ];
  return parts.filter(Boolean).join('\n');
}

function failureOf({ phase, error, source }: Turn): Problem | null {
  if (phase === 'unsent') return error === null ? null : problem(error, 'retry');
  if (phase !== 'failed') return null;
  const message = error ?? 'The agent failed.';
  return source === 'hook' || source === 'cli'
    ? problem(message)
    : problem(message, 'retry', 'showTerminal', 'runDoctor');
}

function routingProblem({ decision }: Turn): Problem | null {
  if (!decision?.failure) return null;
  return problem(decision.failure, /\bkey\b/i.test(decision.failure) ? 'setApiKey' : 'runDoctor', 'openSettings');
}
