// What the call of each of Codex's tools is as a step, and what the item that records its end says.
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import * as z from 'zod';
import { replacementDiff, roughDiff, roughOutput } from '../../excerpt';
import { parseJson } from '../../files';
import { type StepBody, taskStatus } from '../../step-recorder';
import type { Step } from '../../steps';
import { commandLineOf, type Item, textIn } from './rows';
import type { ToolUse } from './script';

const PATCHED_FILE = /^\*\*\* (?:Add|Update|Delete) File: (.+)$/m;
const EXIT_CODE = /"exit_code":(-?\d+)|^Process exited with code (-?\d+)/m;

const Command = z.object({ cmd: z.string(), workdir: z.string().nullish() });
const Plan = z.object({ plan: z.array(z.object({ step: z.string(), status: z.string() })) });
const Options = z.array(z.object({ label: z.string() })).catch([]);
const Questions = z.object({
  questions: z.array(z.object({ id: z.string(), question: z.string(), options: Options })),
});
const Answers = z.object({ answers: z.record(z.string(), z.object({ answers: z.array(z.string()) })) });
const Poll = z.object({ chars: z.literal('').optional() });

/** None for a call that only waits for an earlier one, and several for one that asks several questions. */
export function stepsOfUse({ name, input }: ToolUse, cwd: string | undefined): StepBody[] {
  if (name === 'wait' || (name === 'write_stdin' && Poll.safeParse(input).success)) return [];
  const command = name === 'exec_command' && Command.safeParse(input).data;
  if (command) {
    const folder = cwd && resolve(cwd, command.workdir ?? '');
    return [{ kind: 'command', command: command.cmd, cwd: folder, exitCode: null, output: '', isBackground: false }];
  }
  const path = name === 'apply_patch' && typeof input === 'string' && PATCHED_FILE.exec(input)?.[1];
  if (path)
    return [{ kind: 'edit', path: resolve(cwd ?? '', path.trim()), cwd, diff: roughDiff(input), hasFailed: false }];
  const plan = name === 'update_plan' && Plan.safeParse(input).data?.plan;
  if (plan) {
    const tasks = plan.map(({ step, status }, index) => ({
      id: `${index + 1}`,
      text: step,
      status: taskStatus(status),
    }));
    return [{ kind: 'tasks', tasks, isWhole: true }];
  }
  const questions = name === 'request_user_input' && Questions.safeParse(input).data?.questions;
  if (questions) {
    return questions.map(({ question, options }) => {
      return { kind: 'question', question, options: options.map(({ label }) => label), answer: null };
    });
  }
  const task = name === 'spawn_agent' && z.object({ message: z.string() }).safeParse(input).data?.message;
  if (task) return [{ kind: 'subagent', task, report: '', isBackground: false }];
  const text = typeof input === 'string' ? input : JSON.stringify(input);
  return [{ kind: 'tool', name, input: roughOutput(text), output: '', hasFailed: false }];
}

/** For a step that no item ended. `part` counts the steps of its call. */
export function withOutput(step: Step, input: unknown, part: number, output: string, hasFailed: boolean): StepBody {
  switch (step.kind) {
    case 'command':
      return { ...step, exitCode: exitCodeIn(output), output: roughOutput(output) };
    case 'edit':
      return { ...step, hasFailed: true };
    case 'tool':
      return { ...step, output: roughOutput(output), hasFailed };
    case 'subagent':
      return { ...step, report: output };
    case 'question': {
      const id = Questions.safeParse(input).data?.questions[part]?.id ?? '';
      return { ...step, answer: Answers.safeParse(parseJson(output)).data?.answers[id]?.answers.join('\n') || null };
    }
    default:
      return hasFailed ? { kind: 'tool', name: 'Task list', input: '', output: roughOutput(output), hasFailed } : step;
  }
}

export function exitCodeIn(output: string): number | null {
  const [, inScript, direct] = EXIT_CODE.exec(output) ?? [];
  return (inScript ?? direct) ? Number(inScript ?? direct) : null;
}

/** None for an item that is no tool's. */
export function stepsOfItem(item: Item, cwd: string | undefined): StepBody[] {
  switch (item.type) {
    case 'CommandExecution': {
      const result = { exitCode: item.exit_code, output: roughOutput(item.aggregated_output), isBackground: false };
      const typed = item.source === 'user_shell' && { isUsers: true };
      return [{ kind: 'command', command: commandLineOf(item), cwd: pathOf(item.cwd) || cwd, ...result, ...typed }];
    }
    case 'FileChange':
      // Codex lists the files in an order that differs from run to run.
      return Object.entries(item.changes)
        .sort(([one], [other]) => (one < other ? -1 : 1))
        .flatMap(([path, { type, content, unified_diff: changes, move_path: movedTo }]) => {
          const edit = { kind: 'edit', cwd, hasFailed: item.status !== 'completed' } as const;
          const whole = type === 'delete' ? replacementDiff(content, '') : replacementDiff('', content);
          const diff = roughDiff(changes) || whole;
          if (!movedTo) return { ...edit, path, diff };
          return [
            { ...edit, path, diff: '' },
            { ...edit, path: movedTo, diff },
          ];
        });
    case 'ImageView':
      return [{ kind: 'read', path: pathOf(item.path), cwd }];
    case 'McpToolCall': {
      const input = roughOutput(JSON.stringify(item.arguments ?? {}));
      const output = roughOutput(item.error?.message ?? textIn(item.result?.content ?? []));
      return [
        { kind: 'tool', name: `mcp__${item.server}__${item.tool}`, input, output, hasFailed: item.status === 'failed' },
      ];
    }
    default:
      return [];
  }
}

function pathOf(pathOrUrl: string): string {
  try {
    return fileURLToPath(pathOrUrl);
  } catch {
    return pathOrUrl;
  }
}
