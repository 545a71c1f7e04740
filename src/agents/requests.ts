// What an agent asks of the user in the middle of a turn, and the user's answer, in the same words for every agent.
import * as z from 'zod';
import type { Step } from './steps';

export interface Approval {
  kind: 'approval';
  /** Such as "Run this command?". */
  title: string;
  /** The whole command, or the whole input of another tool. */
  code: string | null;
  edits: { path: string; diff: string }[];
  /** The agent's reason, and whatever else a yes would grant. */
  notes: string[];
  /** What "Always allow" would do, if the agent offers that. */
  always: string | null;
}

export interface Question {
  question: string;
  options: { label: string; description: string }[];
  isMultiple: boolean;
  isSecret: boolean;
}

export type Asked = Approval | { kind: 'question'; questions: Question[] } | { kind: 'plan'; text: string };

/** The id names this one request and no later one. Without an id it can be answered only in the terminal. */
export type UserRequest = Asked & { id: string | null };

export const Answer = z.discriminatedUnion('kind', [
  z.object({ kind: z.enum(['allow', 'always']) }),
  /** For a plan it asks for changes, which may begin from the user's edited version. */
  z.object({ kind: z.literal('deny'), reason: z.string(), editedPlan: z.string().optional() }),
  /** For each question, the chosen labels or the typed words. */
  z.object({ kind: z.literal('reply'), answers: z.array(z.array(z.string())) }),
  /** `text` is the plan as the user saw it, with their edits. */
  z.object({ kind: z.literal('approve'), text: z.string(), mode: z.enum(['ask', 'accept-edits']) }),
]);
export type Answer = z.infer<typeof Answer>;

export function approvalOf(parts: Partial<Approval>): Approval {
  const title = parts.edits ? 'Make this edit?' : 'Run this command?';
  return { kind: 'approval', title, code: null, edits: [], notes: [], always: null, ...parts };
}

/** What an agent that waits is asking, as far as its steps show. */
export function askedInSteps(steps: readonly Step[]): Asked | null {
  const open = steps.filter((step) => step.endedAt === null && !('isBackground' in step && step.isBackground));
  const questions = open.flatMap((step) => (step.kind === 'question' ? step : []));
  if (questions.length > 0) {
    return {
      kind: 'question',
      questions: questions.map(({ question, options }) => ({
        question,
        options: options.map((label) => ({ label, description: '' })),
        isMultiple: false,
        isSecret: false,
      })),
    };
  }
  // Of several calls in one reply, the first that has not ended is the one that waits.
  const step = open.find(({ kind }) => kind !== 'subagent');
  if (step?.kind === 'plan') return { kind: 'plan', text: step.text };
  if (step?.kind === 'command') return approvalOf({ code: step.command });
  if (step?.kind === 'edit') return approvalOf({ edits: [{ path: step.path, diff: step.diff }] });
  if (step?.kind === 'read') return approvalOf({ title: 'Read this file?', code: step.path });
  return step?.kind === 'tool' ? approvalOf({ title: `Use ${step.name}?`, code: step.input }) : null;
}
