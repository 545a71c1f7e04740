// How a turn's progress and result read on its card.

import { verifyLine } from '../../telemetry/report/receipt-lines';
import type { OpenTurn } from '../../turn/open-turn';
import type { Plan } from '../../turn/plan';
import type { TurnResult } from '../../turn/turn';
import { problem } from '../problems';
import type { Problem, TurnCard } from './cards';

export function routingProblems({ decision: { failure } }: Plan): Problem[] {
  if (!failure) return [];
  const message = 'The small model was not used for this prompt.';
  return [
    /\bkey\b/i.test(failure)
      ? problem(message, 'setApiKey', 'openSettings')
      : problem(message, 'runDoctor', 'openSettings'),
  ];
}

export function whileRunning({ context, retired, notes }: OpenTurn): Partial<TurnCard> {
  return { phase: 'running', context, notes, retired: retired.map((text) => ({ id: text, text })) };
}

export function whenEnded(result: TurnResult, savedByUser: ReadonlySet<string>): Partial<TurnCard> {
  const { turn, outcome, changes, verify, warnings, brokenConstraints, receiptLines } = result;
  // Failing tests are a problem, below.
  const testNotes =
    verify?.status === 'failed' ? [] : verifyLine(verify).map(({ label, value }) => `${label} ${value}`);
  const problems = [
    ...(outcome.status === 'failed'
      ? [problem(outcome.error ?? 'The agent failed.', 'retry', 'showTerminal', 'runDoctor')]
      : []),
    ...(verify?.status === 'failed'
      ? [problem(`The tests fail: ${verify.command}. ${verify.detail}`, 'showTelemetry')]
      : []),
    ...routingProblems(turn.plan),
    ...warnings.map((warning) => problem(warning, warning.includes('"git init"') ? 'initGit' : 'runDoctor')),
  ];
  return {
    ...whileRunning(turn),
    notes: [...turn.notes, ...testNotes],
    phase: outcome.status,
    lastMessage: outcome.lastMessage,
    files: changes?.files.map((file) => ({ ...file, savedByUser: savedByUser.has(file.path) })) ?? null,
    snapshots: changes && { before: changes.before, after: changes.after },
    brokenConstraints,
    problems,
    receipt: receiptLines,
  };
}
