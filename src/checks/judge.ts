// How the checks in one command of the agent's ended. Its exit code decides, and else the runner's own summary.
import type { StepOf } from '../agents/steps';
import { programOf } from '../compress/command/programs';
import type { Effects, Run } from '../shell/effects';
import { belongsTo, type Check } from './recognise';
import type { CheckRun } from './record';
import { foundNoTests, statusInSummary, wasNotInstalled } from './summary';

type Ran = Pick<StepOf<'command'>, 'command' | 'exitCode' | 'output' | 'isBackground' | 'endedAt'>;
type Judged = Pick<CheckRun, 'status' | 'detail'>;

const LINE_FAILED = 'The command failed, perhaps in another of its programs.';

/** These neither fail in the course of things nor take lines out of a summary. */
const BYSTANDERS = new Set(
  'cd pushd popd echo printf true export set source . tail tee cat time timeout env'.split(' '),
);

export function otherPrograms({ runs }: Effects, checks: Check[]): Run[] {
  return runs.filter((run) => !run.isGuess && !belongsTo(checks, run) && !BYSTANDERS.has(programOf(run.words[0])));
}

/** `others` are the line's other programs. */
export function judge(step: Ran, checks: Check[], others: Run[]): Judged {
  const { command, exitCode, output } = step;
  const exits = checks.map(({ run }) => run.exit);

  if (exitCode === null && (step.isBackground || step.endedAt === null)) return unknown('It was left running.');
  if (exitCode !== null && wasNotInstalled(exitCode, output)) return unknown('It is not installed.');
  if (exitCode !== null && foundNoTests(command, exitCode, output)) return unknown('It found no tests.');
  // In `cc app.c && ./app | tail` the real check is the program, whose end is hidden.
  const isHidden =
    exits.includes('hidden') ||
    others.some(
      ({ exit, reach }) => exit === 'hidden' && reach === 'anything' && checks.every(({ kind }) => kind === 'build'),
    );
  if (exitCode === 0 && !isHidden) return { status: 'passed', detail: 'Exit code 0.' };
  const isOwnFailure = exits.some((exit) => exit !== 'hidden') && others.every(({ exit }) => exit === 'hidden');
  if (exitCode !== null && exitCode !== 0 && isOwnFailure)
    return { status: 'failed', detail: `Exit code ${exitCode}.` };

  const said = statusInSummary(output, command);
  // A filter may have taken the failures out, and one summary does not speak for two checks.
  const isWhole = checks.length === 1 && !checks[0]?.hasParts && others.length === 0 && exitCode === 0;
  if (said === 'failed' || (said && isWhole)) return { status: said, detail: 'By its own summary.' };
  return unknown(exitCode && exits.some((exit) => exit !== 'hidden') ? LINE_FAILED : 'Its exit code was hidden.');
}

/** No pass stands beside such a run. */
export const mayHaveFailed = ({ detail }: Judged): boolean => detail === LINE_FAILED;

const unknown = (detail: string): Judged => ({ status: 'unknown', detail });
