// Whether a turn's work was checked, as it is stored and said.

import * as z from 'zod';
import { oneLine } from '../text/clip';
import { someOf } from '../text/lists';
import { STATE_WORDS } from '../text/verdict';

export const CheckRun = z.object({
  command: z.string(),
  /** `unknown` if its exit code was hidden, it found no tests, or it could not run. `detail` says which. */
  status: z.enum(['passed', 'failed', 'unknown']),
  detail: z.string(),
  by: z.enum(['agent', 'promptpilot']),
  /** It ran only selected tests. */
  isPartial: z.boolean(),
  /** It is known to have failed in the same way before this turn changed any code. */
  failedBefore: z.boolean().optional(),
  failureDigest: z.string().optional(),
  /** The end of what it printed, if it failed. */
  output: z.string(),
  at: z.number(),
  endedAt: z.number(),
});
export type CheckRun = z.infer<typeof CheckRun>;

export const Checks = z.object({
  /** `none` if no code changed. */
  state: z.enum(['passed', 'failed', 'unchecked', 'none']),
  /** The latest run of each check since the last change to code. */
  runs: z.array(CheckRun),
  /** The tests that the brief named. `suite` is a run of all tests, which need not have held this one. */
  named: z.array(z.object({ test: z.string(), ran: z.enum(['by-name', 'suite', 'no']) })).optional(),
});
export type Checks = z.infer<typeof Checks>;

export const failsAlike = (one: CheckRun, other: CheckRun): boolean =>
  one.failureDigest !== undefined && one.failureDigest === other.failureDigest;

const NAMED_CHECKS = 3;
const COMMAND_LENGTH = 80;

/** Such as "checks failed: npm test". Null if no code changed. */
export function verdictText({ state, runs, named: tests = [] }: Checks): string | null {
  const named = runs.filter(({ status }) => status === state).map(nameOf);
  const text = named.length > 0 ? `${STATE_WORDS[state]}: ${someOf(named, NAMED_CHECKS)}` : STATE_WORDS[state];
  const missed = tests.flatMap(({ test, ran }) => (ran === 'no' ? test : []));
  return text && missed.length > 0 ? `${text}; not seen to run: ${someOf(missed, NAMED_CHECKS)}` : text;
}

function nameOf({ command, isPartial, failedBefore }: CheckRun): string {
  const remark = failedBefore ? ' (as before this turn)' : isPartial ? ' (selected tests only)' : '';
  return oneLine(command, COMMAND_LENGTH) + remark;
}
