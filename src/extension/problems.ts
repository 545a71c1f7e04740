import { messageOf } from '../workspace/errors';
import type { Action, ActionId, Problem } from './chat/cards';

const LABELS: Record<ActionId, string> = {
  retry: 'Try Again',
  continueElsewhere: 'Continue in the Other Agent',
  planFirst: 'Plan first',
  backToThread: 'Back to the Earlier Thread',
  openFolder: 'Open Folder',
  manageTrust: 'Manage Workspace Trust',
  installAgent: 'How to Install',
  showTerminal: 'Show Terminal',
  showLog: 'Show Log',
  showUsage: 'Show Usage',
  showTelemetry: 'Show Telemetry',
  openSettings: 'Open Settings',
  openHandoff: 'Open Handoff',
  setApiKey: 'Set API Key',
  chooseSmallModel: 'Choose Small Model',
  runDoctor: 'Run Doctor',
  setUp: 'Set Up',
  installHooks: 'Install Hooks',
  installHooksGlobally: 'Install for All Projects',
  removeHooksGlobally: 'Remove for All Projects',
  approveHooks: 'Approve in Codex',
  restartSession: 'Restart Session',
  newSession: 'New Session',
  sessionHistory: 'Session History',
  followCurrent: 'Open It',
  makeCurrent: 'Have Them Use This One',
  dismiss: 'Not Now',
};

export function actions(...ids: ActionId[]): Action[] {
  return ids.map((id) => ({ id, label: LABELS[id] }));
}

export function problem(message: string, ...nextSteps: ActionId[]): Problem {
  return { message, actions: actions(...nextSteps) };
}

/** An error that knows its next step. */
export class ProblemError extends Error {
  constructor(readonly problem: Problem) {
    super(problem.message);
  }
}

export function problemOf(error: unknown): Problem {
  return error instanceof ProblemError ? error.problem : problem(messageOf(error), 'showLog');
}
