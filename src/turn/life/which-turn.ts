// The one answer to "which turn is this?", for an event that does not come from the turn's own runner.
import type { AgentEvent, Origin } from '../../agents/events';
import { digestOf } from '../../agents/message';
import { bindingOf } from '../../session/constraints/enforcement';
import { isDeleted, openCurrent, readSession } from '../../session/store';
import { unique } from '../../text/lists';
import type { Checkout } from '../checkout';
import { type BegunTurn, hasBegun, isRunning, isSentByUs, type Run, type TurnRef } from '../turn';
import { openTurns, readTurn } from '../turn-store';

/** Set in the environment of an agent that we launch, to `<session>/<turn>`, so that its hooks know it. */
export const LAUNCH_VARIABLE = 'PROMPTPILOT_LAUNCH';

export interface SeenThread extends Pick<Origin, 'agent'> {
  threadId: string;
  /** The turn that the agent was launched for, if we launched it. */
  launch: TurnRef | null;
}

export interface Candidates {
  /** The thread's latest turns, newest first. */
  recent: BegunTurn[];
  /** The turn whose prompt is on its way to this agent. */
  expected: BegunTurn | undefined;
  /** The turn that the agent was launched for. */
  launchId: string | null;
}

const RECENT_TURNS = 3;
const COMPARED_LENGTH = 200;

/** Undefined if it belongs to none. A prompt of the user's then begins a turn. */
export function turnFor(event: AgentEvent, { recent, expected, launchId }: Candidates): BegunTurn | undefined {
  const { promptId, seenBy } = event;
  const [latest] = recent;
  const named = promptId && recent.find(({ run }) => run.prompts.some(({ id }) => id === promptId));
  if (named) return named;

  if (event.kind !== 'taken') {
    // A hook is in the present, so it speaks of the turn that runs, whatever id it gives.
    return promptId === null || (seenBy === 'hook' && latest && isRunning(latest)) ? latest : undefined;
  }
  // A wake-up carries the latest turn on. One just ahead of our prompt, as after a restart, is answered along with it.
  if (!event.isUsers) return expected ? undefined : latest;
  const prompt = event.prompt ?? '';
  if (expected && isPromptOf(expected, prompt, launchId)) return expected;
  const isSameWords = promptId === null && latest?.run.typedDigest === digestOf(prompt);
  return isSameWords && isRunning(latest) ? latest : undefined;
}

/** While a follow-up is on its way, the agent can take another prompt first: late steering, or one typed there. */
function isPromptOf({ id, decision, run }: BegunTurn, prompt: string, launchId: string | null): boolean {
  // A command, failing tests and a launch's message by file do not reach the agent in the task's words.
  if (id === launchId || run.prompts.length > 1 || prompt.startsWith('/')) return true;
  const squeezed = (text: string): string => text.replace(/\s+/g, '');
  return squeezed(prompt).includes(squeezed(decision.forward ?? '').slice(0, COMPARED_LENGTH));
}

export function candidatesIn(checkout: Checkout, sessionId: string, seen: SeenThread): Candidates {
  const { store, stateFolder } = checkout;
  const recorded = readSession(store, sessionId).records.filter(({ threadId }) => threadId === seen.threadId);
  const ids = [bindingOf(stateFolder, seen.agent, seen.threadId), ...recorded.slice(-RECENT_TURNS).reverse()];
  const recent = unique(ids.flatMap((each) => each?.turnId ?? []))
    .flatMap((id) => readTurn(store, { sessionId, id }) ?? [])
    .filter(hasBegun);
  return { recent, expected: expectedIn(checkout, seen), launchId: seen.launch?.id ?? null };
}

export const awaitsPrompt = ({ prompts }: Run): boolean => prompts.at(-1)?.id === null;

export function expectedIn({ store }: Checkout, { agent, threadId, launch }: SeenThread): BegunTurn | undefined {
  if (!launch) return undefined;
  // A follow-up that starts a fresh thread in the running agent has only its terminal to be known by.
  const terminalId = readTurn(store, launch)?.run?.terminal?.start.id;
  const isFreshHere = ({ resume, terminal }: Run): boolean =>
    resume === null && terminal?.followUp !== undefined && terminal.start.id === terminalId;
  return openTurns(store)
    .filter(hasBegun)
    .filter((turn) => turn.agent === agent && isRunning(turn) && isSentByUs(turn) && awaitsPrompt(turn.run))
    .find(({ id, run }) =>
      run.threadId ? run.threadId === threadId : id === launch.id || run.resume === threadId || isFreshHere(run),
    );
}

/** A thread stays in the session that was current when it began. */
export async function sessionOfThread({ store, stateFolder }: Checkout, seen: SeenThread): Promise<string> {
  const wanted = [bindingOf(stateFolder, seen.agent, seen.threadId)?.sessionId, seen.launch?.sessionId];
  return wanted.find((id) => id && !isDeleted(store, id)) ?? openCurrent(store);
}

export const launchValue = ({ sessionId, id }: TurnRef): string => `${sessionId}/${id}`;

export function launchIn({ env }: Checkout): TurnRef | null {
  const [, sessionId, id] = /^([\w-]+)\/([\w-]+)$/.exec(env[LAUNCH_VARIABLE] ?? '') ?? [];
  return sessionId && id ? { sessionId, id } : null;
}
