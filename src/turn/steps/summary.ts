// What a turn's steps add up to.
import { isAbsolute } from 'node:path';
import type { Step, StepOf } from '../../agents/steps';
import { joined } from '../../text/lists';
import { count, plural } from '../../text/numbers';

export const hasFailed = (step: Step): boolean =>
  step.kind === 'command' ? Boolean(step.exitCode) : 'hasFailed' in step && step.hasFailed;

/** Such as "6 commands, 1 failed · 3 files". Null if the agent did nothing but reply. */
export function summaryOf(steps: readonly Step[]): string | null {
  const commands = steps.filter(({ kind }) => kind === 'command');
  const failed = commands.filter(hasFailed).length;
  // A path outside the project, such as that of the agent's plan, is absolute.
  const pathsOf = (kind: 'edit' | 'read'): number =>
    new Set(
      steps
        .filter((step): step is StepOf<typeof kind> => step.kind === kind && !hasFailed(step))
        .map(({ path }) => path)
        .filter((path) => !isAbsolute(path)),
    ).size;
  const [edited, read] = [pathsOf('edit'), pathsOf('read')];
  const stopped = steps.filter((step) => step.kind === 'approval' && step.decision !== 'allowed').length;
  const work = joined(
    commands.length > 0 && plural(commands.length, 'command') + (failed > 0 ? `, ${count(failed)} failed` : ''),
    edited > 0 && plural(edited, 'file'),
    stopped > 0 && `${count(stopped)} not allowed`,
  );
  if (work) return work;
  if (read > 0) return `${plural(read, 'file')} read`;
  const others = steps.length - (steps.at(-1)?.kind === 'message' ? 1 : 0);
  return others > 0 ? plural(others, 'step') : null;
}
