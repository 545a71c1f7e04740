// What stands in for a damaged file of format 2, which kept no spare copies.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { Constraint } from '../constraints/record';
import { plural } from '../text/numbers';
import type { Records } from '../workspace/records';
import { isSessionId, SESSIONS, sessionFile, turnsFolder } from './layout';
import { emptySession, Session } from './session';

type Reader = Records & { warn(message: string): void };

const RulesOfTurn = z.object({ run: z.object({ constraints: z.array(Constraint) }).nullish() });

/** With the rules that held in its latest turn. */
export function rebuiltSession(store: Reader, id: string): Session {
  const names = store.list(turnsFolder(id)).filter((name) => name.endsWith('.json'));
  const runOf = (name: string) => store.read(`${turnsFolder(id)}/${name}`, RulesOfTurn)?.run;
  const latest = names.sort().findLast(runOf);
  const constraints = ((latest && runOf(latest)?.constraints) || []).filter(({ lasts }) => lasts === 'session');
  const kept = `The ${plural(constraints.length, 'rule')} of its latest turn ${constraints.length === 1 ? 'is' : 'are'} back; add any other again`;
  store.warn(
    `A session's file is damaged, and its memory is lost. ${constraints.length > 0 ? kept : 'Add its rules again'}.`,
  );
  return { ...emptySession(id), constraints };
}

/** The session that was used last. */
export function likelyCurrent(store: Reader): string | null {
  const sessions = store
    .list(SESSIONS)
    .filter(isSessionId)
    .map(
      (id) =>
        store.read(sessionFile(id), Session) ?? {
          id,
          title: null,
          updatedAt: changedAt(join(store.folder, sessionFile(id))),
        },
    );
  const [latest] = sessions.sort((first, second) => second.updatedAt - first.updatedAt);
  if (latest)
    store.warn(
      `The note of the current session is damaged, so the one used last goes on: "${latest.title ?? 'New session'}".`,
    );
  return latest?.id ?? null;
}

const changedAt = (path: string): number => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
