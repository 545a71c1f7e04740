import { addConstraint, dropConstraint } from '../session/constraints';
import type { Session } from '../session/session';
import { printJson, printText, progress, UsageError } from './output';
import { type FolderOptions, pilotFor } from './workspace';

interface ConstraintOptions extends FolderOptions {
  add?: string;
  /** Its number in the list. */
  drop?: number;
  json?: boolean;
}

export async function constraintsCommand(options: ConstraintOptions): Promise<void> {
  const { store } = pilotFor(options);
  const { add, drop, json } = options;
  let dropped: string | undefined;

  function changed(session: Session): Session {
    dropped = drop === undefined ? undefined : numbered(session, drop);
    const rest = dropped === undefined ? session : dropConstraint(session, dropped);
    return add === undefined ? rest : addConstraint(rest, add);
  }

  const { constraints } = await (add === undefined && drop === undefined ? store.read() : store.update(changed));
  if (dropped) progress(`Dropped "${dropped}".`);
  if (json) printJson({ constraints });
  else printText(constraints.map((text, index) => `${index + 1}. ${text}`).join('\n') || 'No standing constraints.');
}

function numbered({ constraints }: Session, number: number): string {
  const text = constraints[number - 1];
  if (text === undefined) throw new UsageError(`There is no constraint ${number}. "prpt constraints" lists them.`);
  return text;
}
