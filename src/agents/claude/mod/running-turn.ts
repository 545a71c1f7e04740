// Steering and stopping the turn that runs.
import type { Letters } from '../channel/letters';
import type { Engine } from './engine';
import { acknowledge, change, NO_TURN } from './state';

const KEPT_STEERS = 20;

let turn: { id: string; tasks: string[]; stopping: Letters['stop'] | null } | null = null;
let stopped: { letter: Letters['stop']; tasks: string[] } | null = null;
let steered: string[] = [];

export function beginTurn(id: string): void {
  turn = { id, tasks: [], stopping: null };
  change(NO_TURN);
}

export function endTurn(id: string): void {
  if (turn?.id !== id) return;
  if (turn.stopping) stopped = { letter: turn.stopping, tasks: turn.tasks };
  turn = null;
  change(NO_TURN);
}

export function noteBackgroundTask(id: string): void {
  turn?.tasks.push(id);
}

export function wasSteered(text: string): boolean {
  return steered.includes(text.trim());
}

export async function steer($: Engine, letter: Letters['steer']): Promise<void> {
  steered = [...steered.slice(-KEPT_STEERS), letter.text.trim()];
  const { drop } = turn ? await $.prompt.submit({ text: letter.text, asUser: true, wait: false }) : { drop: '' };
  acknowledge(letter, drop === undefined ? { done: '' } : { dropped: drop });
}

export async function stop($: Engine, letter: Letters['stop']): Promise<void> {
  const hasHelpers = (await $.agent.list()).some(({ taskStatus }) => taskStatus === 'running');
  if (hasHelpers || !turn) return acknowledge(letter, { dropped: '' });
  turn.stopping = letter;
  await $.turn.abort({ turnId: turn.id });
}

/** An aborted command goes on in the background, and cannot be stopped before its turn is over. */
export async function finishStop($: Engine): Promise<void> {
  if (!stopped) return;
  const { letter, tasks } = stopped;
  stopped = null;
  try {
    for (const task_id of tasks) await $.tool.call({ tool: 'TaskStop', task_id });
    acknowledge(letter, { done: '' });
  } catch (error) {
    acknowledge(letter, { failed: String(error) });
  }
}
