// Writes steps into the logs of observed turns. An entry is never changed: each revision is another entry.
import { describeStep, isInBackground, type ObservedTurn } from './observed-turn';
import type { Step, StepOf, Task } from './steps';

/** Where and when a step begins. */
export interface StepOrigin {
  turn: ObservedTurn;
  at: number;
  cwd?: string;
  parent?: string;
}

/** What a step of some kind has of its own. */
export type StepBody = { [Kind in Step['kind']]: Omit<StepOf<Kind>, 'id' | 'at' | 'endedAt'> }[Step['kind']];

export type Recorder = ReturnType<typeof createRecorder>;

export function createRecorder() {
  const running = new Map<string, { turn: ObservedTurn; step: Step }>();
  const begun = new Set<string>();
  const stepsAt = new Map<string, number>();

  function write(turn: ObservedTurn, step: Step): void {
    turn.steps.push(step);
    if (step.endedAt === null) running.set(step.id, { turn, step });
    else running.delete(step.id);
  }

  /** Gives a running step another body, which may be of another kind, and perhaps the id that has become known. */
  function revise(id: string, body: StepBody, endedAt: number | null, newId = id): void {
    const known = running.get(id);
    if (!known) return;
    const { at, cwd, parent, order, replaces, revision = 0 } = known.step;
    const identity = { id: newId, at, endedAt, parent, order, replaces: newId === id ? replaces : id };
    running.delete(id);
    write(known.turn, withoutGaps({ cwd, ...body, ...identity, revision: revision + 1 }));
  }

  return {
    revise,
    /** With no `endedAt` it takes no time. A step that has been seen before, as in a copy of its row, is left out. */
    add({ turn, at, cwd, parent }: StepOrigin, id: string, body: StepBody, endedAt: number | null = at): void {
      if (begun.has(id)) return;
      begun.add(id);
      const moment = `${parent} ${at}`;
      const order = stepsAt.get(moment);
      stepsAt.set(moment, (order ?? 0) + 1);
      write(turn, withoutGaps({ cwd, ...body, id, at, endedAt, parent, order }));
    },
    /** For a command that had ended before the transcript showed what the model got of its output. */
    noteSavedOutput(turn: ObservedTurn, id: string, savedOutput: string): void {
      const step = turn.steps.findLast((each) => each.id === id);
      if (step?.kind === 'command') write(turn, { ...step, savedOutput, revision: (step.revision ?? 0) + 1 });
    },
    running: (id: string): Step | undefined => running.get(id)?.step,
    /** For an end that the agent does not record. It is no revision, so that one which the agent records outranks it. */
    end(id: string, endedAt: number): void {
      const known = running.get(id);
      if (known) write(known.turn, { ...known.step, endedAt });
    },
    endBackground(endedAt: number): void {
      for (const { turn, step } of running.values()) {
        if (isInBackground(step) && step.at < endedAt) write(turn, { ...step, endedAt });
      }
    },
    inBackground: (): string[] =>
      [...running.values()].flatMap(({ step }) => (isInBackground(step) ? (describeStep(step) ?? []) : [])),
  };
}

function withoutGaps(step: Step): Step {
  return Object.fromEntries(Object.entries(step).filter(([, value]) => value !== undefined)) as Step;
}

/** The id of a call's first step is the call's own. */
export const partId = (callId: string, index: number): string => (index === 0 ? callId : `${callId}#${index + 1}`);

/** What a call becomes that was not let through. Our hook begins its reason with our name. */
export function denialOf(call: Step, reason: string): StepBody {
  const decision = reason.startsWith('PromptPilot ') ? 'refused' : 'denied';
  return { kind: 'approval', what: describeStep(call) ?? call.kind, decision, reason };
}

export function approvalOf(call: Step): StepBody {
  return { kind: 'approval', what: describeStep(call) ?? call.kind, decision: 'allowed', reason: '' };
}

const TASK_STATUSES: Record<string, Task['status']> = {
  pending: 'pending',
  in_progress: 'in-progress',
  completed: 'done',
  deleted: 'removed',
};

/** Both agents have the same words for it. */
export const taskStatus = (word: string | undefined): Task['status'] => TASK_STATUSES[word ?? ''] ?? null;
