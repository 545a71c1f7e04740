// What the agent has done so far in one turn.
import type { AgentOutcome, AgentRequest } from '../agents/turn';
import type { TurnEvent } from '../telemetry/log/events';
import { changesBetween } from '../workspace/snapshots/changes';
import type { ChangedFile } from '../workspace/snapshots/schema';
import { snapshotProblem, takeSnapshot } from '../workspace/snapshots/take';
import { isTypedCommand, type OpenTurn } from './open-turn';
import type { Pilot } from './pilot';
import { taskOf } from './plan';

export interface VerifySettings {
  command: string | null;
  retries: number;
  timeoutSeconds: number;
}

/** How the editor or `prpt` runs the agent. */
export interface Runner extends Pick<AgentRequest, 'agent' | 'cwd' | 'args'> {
  verify: VerifySettings | null;
  signal: AbortSignal;
  launch(request: AgentRequest, turn: OpenTurn): Promise<AgentOutcome>;
  onVerify(): void;
  /** Files that the user saved meanwhile. A constraint binds the agent, not them. */
  savedByUser?(): ReadonlySet<string>;
}

export interface Work {
  turn: OpenTurn;
  outcome: AgentOutcome;
  /** Null when git could not tell. */
  changes: { files: ChangedFile[]; before: string; after: string } | null;
  verify: TurnEvent['verify'];
  /** Estimated size of the test failures that were sent back to the agent. */
  retryTokens: number;
}

export function launch(turn: OpenTurn, runner: Runner, change: Partial<AgentRequest> = {}): Promise<AgentOutcome> {
  const { agent, cwd, args } = runner;
  const { plan, context, resume } = turn;
  const request = { agent, cwd, args, task: taskOf(plan) ?? '', context, resume, slashCommand: isTypedCommand(plan) };
  return runner.launch({ ...request, ...change }, turn);
}

/** Adds what changed after `since`. What the tests left behind before that is not the agent's work. */
export async function withChanges(pilot: Pilot, work: Work, since: string | null): Promise<Work> {
  const { turn } = work;
  if (turn.snapshot === null || since === null) return work;
  try {
    const after = await takeSnapshot(pilot, { since });
    const latest = (await changesBetween(pilot, since, after)).files;
    const touched = new Set([...pathsOf(work), ...latest.map(({ path }) => path)]);
    const overall = since === turn.snapshot ? latest : (await changesBetween(pilot, turn.snapshot, after)).files;
    const files = overall.filter(({ path }) => touched.has(path));
    return { ...work, changes: { files, before: turn.snapshot, after } };
  } catch (error) {
    return { ...work, changes: null, turn: { ...turn, warnings: [...turn.warnings, snapshotProblem(error)] } };
  }
}

export function pathsOf({ changes }: Work): string[] {
  return changes?.files.map(({ path }) => path) ?? [];
}
