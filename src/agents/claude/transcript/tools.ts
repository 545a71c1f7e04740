// What the call of each of Claude Code's tools is as a step, and what its result adds.
import * as z from 'zod';
import { replacementDiff, roughDiff, roughOutput } from '../../excerpt';
import { type StepBody, taskStatus } from '../../step-recorder';
import type { Step } from '../../steps';
import { type Block, EDIT_TOOLS } from './content';
import type { UserRow } from './rows';

const SHELL_TOOLS = ['Bash', 'PowerShell'];
const SUBAGENT_TOOLS = ['Agent', 'Task'];
const EXIT_CODE = /^Exit code (\d+)\n?/;
export const NO_OUTPUT = /^\(\w+ completed with no output\)$/;

const Questions = z.array(z.object({ question: z.string(), options: z.array(z.object({ label: z.string() })) }));
const Todos = z.array(z.object({ content: z.string(), status: z.string() }));

/** One step, but for a call that asks several questions. */
export function stepsOfCall({ name = '', input = {} }: Block): StepBody[] {
  const text = (key: string): string | undefined => (typeof input[key] === 'string' ? input[key] : undefined);
  const path = text('file_path') ?? text('notebook_path');
  const command = text('command');
  const taskId = text('taskId');
  const questions = name === 'AskUserQuestion' && Questions.min(1).safeParse(input.questions).data;
  const todos = name === 'TodoWrite' && Todos.safeParse(input.todos).data;

  if (SHELL_TOOLS.includes(name) && command !== undefined) {
    return [{ kind: 'command', command, exitCode: null, output: '', isBackground: false }];
  }
  if (name === 'Read' && path) return [{ kind: 'read', path }];
  if (EDIT_TOOLS.includes(name) && path) {
    const after = text('new_string') ?? text('content') ?? text('new_source') ?? '';
    return [{ kind: 'edit', path, diff: replacementDiff(text('old_string') ?? '', after), hasFailed: false }];
  }
  if (SUBAGENT_TOOLS.includes(name)) {
    return [{ kind: 'subagent', task: text('prompt') ?? '', report: '', isBackground: false }];
  }
  if (name === 'ExitPlanMode') return [{ kind: 'plan', text: text('plan') ?? '', isApproved: null }];
  if (questions) {
    return questions.map(({ question, options }) => {
      return { kind: 'question', question, options: options.map(({ label }) => label), answer: null };
    });
  }
  if (todos) {
    const tasks = todos.map((todo, index) => ({
      id: `${index + 1}`,
      text: todo.content,
      status: taskStatus(todo.status),
    }));
    return [{ kind: 'tasks', tasks, isWhole: true }];
  }
  if (name === 'TaskCreate' || (name === 'TaskUpdate' && taskId)) {
    const status = taskId ? taskStatus(text('status')) : 'pending';
    return [{ kind: 'tasks', tasks: [{ id: taskId ?? '', text: text('subject') ?? null, status }], isWhole: false }];
  }
  return [{ kind: 'tool', name, input: roughOutput(JSON.stringify(input)), output: '', hasFailed: false }];
}

export interface Result {
  /** What the model got. */
  text: string;
  isError: boolean;
  details: UserRow['toolUseResult'];
}

export function withResult(step: Step, { text, isError, details }: Result): StepBody {
  const output = roughOutput(text);
  switch (step.kind) {
    case 'command': {
      const exitCode = exitCodeIn({ text, isError, details });
      return { ...step, exitCode, output: (isError ? output.replace(EXIT_CODE, '') : output).replace(NO_OUTPUT, '') };
    }
    case 'edit':
      return { ...step, diff: diffIn(details) || step.diff, hasFailed: isError };
    case 'tool':
      return { ...step, output, hasFailed: isError };
    case 'subagent':
      return { ...step, report: text };
    case 'question':
      return { ...step, answer: details.answers?.[step.question] ?? details.response ?? null };
    case 'plan':
      return { ...step, text: details.plan ?? step.text, isApproved: !isError };
    case 'tasks':
      if (isError) return { kind: 'tool', name: 'Task list', input: '', output, hasFailed: true };
      return { ...step, tasks: step.tasks.map((task) => ({ ...task, id: details.task?.id ?? task.id })) };
    default:
      return step;
  }
}

function exitCodeIn({ text, isError, details }: Result): number | null {
  if (!isError) return details.interrupted || details.returnCodeInterpretation ? null : 0;
  const code = EXIT_CODE.exec(text)?.[1];
  return code ? Number(code) : null;
}

function diffIn({ structuredPatch = [] }: Result['details']): string {
  const hunks = structuredPatch.map(({ oldStart, oldLines, newStart, newLines, lines }) => {
    return `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@\n${lines.join('\n')}\n`;
  });
  return roughDiff(hunks.join(''));
}
