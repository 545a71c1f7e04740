import { findAgents } from '../agents/installed';
import { listTargets } from '../constraints/narrow';
import { PROJECT_FILE } from '../constraints/project-file';
import type { Constraint } from '../constraints/record';
import { addTyped, drop } from '../session/constraints/edits';
import { acceptProjectFile, projectRules } from '../session/constraints/project';
import { bringAlong } from '../session/constraints/standing';
import { openCurrent, peekCurrent, readSession, updateSession } from '../session/store';
import { lastingConstraints, whyUnenforced } from '../setup/enforcement';
import { joined } from '../text/lists';
import { printJson, printText, progress, UsageError, warn } from './output';
import { checkoutFor, chosenSession, type SessionOptions, workingFolder } from './workspace';

interface ConstraintOptions extends SessionOptions {
  add?: string;
  project?: boolean;
  /** Its number in the list. */
  drop?: number;
  accept?: boolean;
  bring?: boolean;
  json?: boolean;
}

export async function constraintsCommand(options: ConstraintOptions): Promise<void> {
  const checkout = checkoutFor(options);
  const { store, folder: root } = checkout;
  const chosen = chosenSession(checkout, options);
  if (options.project && options.add === undefined) throw new UsageError('--project goes with --add.');
  const editing = async () => ({
    store,
    root,
    cwd: workingFolder(options),
    sessionId: chosen ?? (await openCurrent(store)),
  });
  const listed = (): Promise<Constraint[]> =>
    lastingConstraints(store, chosen ? readSession(store, chosen) : peekCurrent(store), root);

  const dropped = options.drop === undefined ? null : numbered(await listed(), options.drop);
  if (options.accept) await acceptProjectFile(store, (await projectRules(store, root)).digest);
  if (options.bring) await updateSession(store, (await editing()).sessionId, bringAlong);
  if (dropped) await drop(await editing(), dropped.id);
  if (dropped) progress(`Dropped "${dropped.text}".`);
  if (options.add !== undefined) await addTyped(await editing(), options.add, options.project ? 'project' : 'session');

  const [details, { isAccepted, problems }] = await Promise.all([listed(), projectRules(store, root)]);
  for (const problem of problems) warn(problem);
  if (!isAccepted) warn(`Only the bans in ${PROJECT_FILE} apply until you accept it: prpt constraints --accept`);
  if (!checkout.settings.enforceConstraints) warn('Enforcement is switched off, so the agent is only told these.');
  else {
    for (const { id } of await findAgents(checkout.env)) {
      const why = await whyUnenforced(details, id, root, checkout.env);
      if (why) warn(why);
    }
  }
  if (options.json) return printJson({ constraints: details.map(({ text }) => text), details });
  printText(details.map(({ text }, index) => `${index + 1}. ${text}`).join('\n') || 'No standing constraints.');
  for (const [index, constraint] of details.entries()) {
    const remark = remarkOn(constraint);
    if (remark) progress(`${index + 1}: ${remark}`, 'dim');
  }
}

function numbered(constraints: Constraint[], number: number): Constraint {
  const constraint = constraints[number - 1];
  if (!constraint) throw new UsageError(`There is no constraint ${number}. "prpt constraints" lists them.`);
  return constraint;
}

function remarkOn({ lasts, forbids, allows, confirmed, isReadOnly }: Constraint): string {
  const listed = (verb: string, items: string[]): string | false => items.length > 0 && `${verb} ${items.join(', ')}`;
  return joined(
    lasts === 'project' && 'for the project',
    listed('forbids', [...forbids.paths, ...forbids.commands]),
    isReadOnly === true && 'forbids any change',
    listed('forbids reading', forbids.reads ?? []),
    listed('forbids committing', forbids.commits ?? []),
    listed('allows', listTargets(allows)),
    !confirmed && 'not confirmed: add it with --add to have it enforced',
  );
}
