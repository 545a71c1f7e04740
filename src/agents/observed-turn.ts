import { noticedOutputs } from '../compress/notice';
import { type Billing, sumByTerms } from '../models/usage';
import { oneLine } from '../text/clip';
import { billedUsage, latestOf, type ModelRequest, type Step, tokensIn } from './steps';
import type { AgentOutcome, TurnStatus } from './turn';

/** What a transcript has shown of one turn so far. */
export interface ObservedTurn {
  /** Null until the prompt shows up. */
  prompt: string | null;
  promptId: string | null;
  /** False for a wake-up or another session's message. */
  isUsers: boolean;
  /** For a launch this is earlier than `takenAt`. */
  startedAt: number;
  takenAt: number | null;
  lastRowAt: number;
  end: TurnStatus | null;
  /** The status that the turn gets if the transcript ends here. */
  statusSoFar: TurnStatus;
  threadId: string | null;
  lastMessage: string | null;
  error: string | null;
  /** The latest entry of `requests` with each id. */
  replies: Map<string, ModelRequest>;
  billing: Billing;
  contextTokens: number | null;
  replacedOutputs: Set<string>;
  denied: AgentOutcome['denied'];
  steering: string[];
  /** These two only grow, so that a reader can go on from where it stopped. A later entry replaces one with its id. */
  steps: Step[];
  requests: ModelRequest[];
  limit: AgentOutcome['limit'];
  quota: AgentOutcome['quota'];
  cacheExpiresAt: number | null;
  reportedCostUsd: number | null;
}

const TASK_LENGTH = 80;

/** Stands for the prompt of a turn that nobody asked for, such as when a background task ends. */
export const UNPROMPTED = '(The agent went on by itself.)';

export function newObservedTurn(startedAt: number): ObservedTurn {
  return {
    prompt: null,
    promptId: null,
    isUsers: true,
    startedAt,
    takenAt: null,
    lastRowAt: startedAt,
    end: null,
    statusSoFar: 'interrupted',
    threadId: null,
    lastMessage: null,
    error: null,
    replies: new Map(),
    billing: 'unknown',
    contextTokens: null,
    replacedOutputs: new Set(),
    denied: null,
    steering: [],
    steps: [],
    requests: [],
    limit: null,
    quota: null,
    cacheExpiresAt: null,
    reportedCostUsd: null,
  };
}

/** Counts one transcript's requests. A shortened output counts only once a reply proves that the model received it. */
export function createTally() {
  let unsent: { turn: ObservedTurn; id: string }[] = [];
  return {
    toolOutput(turn: ObservedTurn, output: string): void {
      unsent.push(...noticedOutputs(output).map((id) => ({ turn, id })));
    },
    reply(turn: ObservedTurn, request: ModelRequest): void {
      const known = turn.replies.get(request.id);
      // A reply with parallel calls continues after the first result, which it has not seen.
      if (!known) {
        for (const output of unsent) output.turn.replacedOutputs.add(output.id);
        unsent = [];
      } else if (tokensIn(request) <= tokensIn(known)) return;
      const latest = { ...request, at: known?.at ?? request.at };
      turn.replies.set(request.id, latest);
      turn.requests.push(latest);
    },
  };
}

/** Such as "Shell: npm test". Null for a step that calls no tool. */
export function describeStep(step: Step): string | null {
  if (step.kind === 'command') return `Shell: ${step.command}`;
  if (step.kind === 'read') return `Read: ${step.path}`;
  if (step.kind === 'edit') return `Edit: ${step.path}`;
  if (step.kind === 'subagent') return `Subagent: ${oneLine(step.task, TASK_LENGTH)}`;
  if (step.kind === 'tool') return step.name;
  if (step.kind === 'question') return `Question: ${step.question}`;
  return step.kind === 'plan' ? 'A plan' : null;
}

export const isInBackground = (step: Step): boolean => 'isBackground' in step && step.isBackground;

export function doingIn(turn: ObservedTurn): string | null {
  const running = latestOf(turn.steps).findLast((step) => step.endedAt === null && !isInBackground(step));
  return running ? describeStep(running) : null;
}

/** The outcome of consecutive records that the user sees as one turn. */
export function outcomeOf(turns: readonly ObservedTurn[], status: TurnStatus): AgentOutcome {
  const latest = <K extends keyof ObservedTurn>(key: K) => turns.findLast((turn) => turn[key] !== null)?.[key] ?? null;
  const requests = turns.flatMap((turn) => [...turn.replies.values()]);
  const usage = sumByTerms(requests.flatMap(billedUsage));
  return {
    status,
    threadId: latest('threadId'),
    lastMessage: latest('lastMessage'),
    error: status === 'failed' ? latest('error') : null,
    resumeFailed: false,
    usage: usage.length > 0 ? usage : null,
    ...(requests.some((request) => !request.usage) && { isUsagePartial: true }),
    billing: latest('billing') ?? 'unknown',
    contextTokens: latest('contextTokens'),
    replacedOutputs: turns.flatMap((turn) => [...turn.replacedOutputs]),
    denied: null,
    promptId: turns.find((turn) => turn.promptId !== null)?.promptId ?? null,
    taken: turns.some((turn) => turn.prompt !== null || turn.replies.size > 0),
    steering: turns.flatMap((turn) => turn.steering),
    compactions: turns.flatMap(({ steps }) => steps).filter(({ kind, parent }) => kind === 'compaction' && !parent)
      .length,
    limit: status === 'failed' ? latest('limit') : null,
    reportedCostUsd: turns.length === 1 ? latest('reportedCostUsd') : null,
    quota: latest('quota'),
    cacheExpiresAt: latest('cacheExpiresAt'),
  };
}
