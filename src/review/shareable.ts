// Which of a session's changes a model may be given.
import { matchesPath } from '../constraints/match';
import type { Constraint } from '../constraints/record';
import { projectRules } from '../session/constraints/project';
import { standingIn } from '../session/constraints/standing';
import { readSession } from '../session/store';
import type { Checkout } from '../turn/checkout';
import type { ReviewFile, SessionChanges } from './changes';
import { ignoredAmong } from './repository';

/** The constraints that hold after the latest of a session's turns. */
export async function rulesAfter({ store, folder }: Checkout, turns: SessionChanges['turns']): Promise<Constraint[]> {
  const latest = turns.at(-1);
  return [
    ...(await projectRules(store, folder)).applying,
    ...(latest ? standingIn(readSession(store, latest.sessionId)) : []),
    ...(latest?.run?.constraints.filter(({ lasts }) => lasts === 'task') ?? []),
  ];
}

/** Leaves out ignored files, such as `.env`, and those that a rule forbids reading. */
export async function shareable(checkout: Checkout, files: ReviewFile[], rules: Constraint[]): Promise<ReviewFile[]> {
  const unreadable = rules.flatMap(({ forbids }) => forbids.reads ?? []);
  const readable = files.filter(({ path }) => !unreadable.some((pattern) => matchesPath(pattern, path)));
  const ignored = await ignoredAmong(
    checkout,
    readable.map(({ path }) => path),
  );
  return readable.filter(({ path }) => !ignored.has(path));
}
