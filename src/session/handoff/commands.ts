// Checkpoint, bootstrap, restart and new session. Each rejects with a message for the user, and has then left
// the session as it was.
import { resolve } from 'node:path';
import type { Transport } from '../../models/transport';
import type { SmallModelCall } from '../../models/usage';
import { plural } from '../../text/numbers';
import { maskStored } from '../../workspace/known-secrets';
import type { SharedSettings } from '../../workspace/shared-settings';
import { leftBy, standingIn } from '../constraints/standing';
import type { ReadExchange } from '../dialogue';
import { recordsSinceHandoff } from '../memory';
import { emptySession, type Session } from '../session';
import { readSession, type Store, startSession, updateSession } from '../store';
import { leaveThreads } from '../threads';
import { adoptHandoff, type Composition, composeHandoff, withWholeTexts } from './compose';
import type { Handoff } from './content';
import { readHandoffFile, writeHandoffFile } from './file';
import { askForProse } from './prose';
import { contentsOf, endedWith, lostWith, report, type SessionReport } from './report';
import { saidIn } from './said';

export const HANDOFF_FILE = 'handoff.md';

export interface SessionOptions {
  store: Store;
  sessionId: string;
  /** Holds handoff.md, and is where a relative `to` or `from` starts. */
  folder: string;
  stateFolder: string;
  settings: SharedSettings;
  readExchange: ReadExchange;
}

export interface CheckpointOptions extends SessionOptions {
  /** Null builds the handoff from the records alone. */
  transport: Transport | null;
  timeoutSeconds: number;
  signal: AbortSignal;
  to?: string;
}

export async function checkpoint(options: CheckpointOptions & { clear?: boolean }): Promise<SessionReport> {
  const started = performance.now();
  const saved = await saveHandoff(options);
  const { store, sessionId } = options;
  const written = await updateSession(store, sessionId, (current) => ({ ...current, writtenHandoff: saved.digest }));
  const after = options.clear ? await startSession(store) : written;
  return report(options, {
    ...saved,
    action: 'checkpoint',
    title: `Wrote ${options.to ?? HANDOFF_FILE}${options.clear ? ' and started a new session' : ''}`,
    started,
    after,
    kept: contentsOf(saved.handoff),
    leftBehind: [...saved.omitted, ...(options.clear ? endedWith(saved.before) : [])],
  });
}

export async function restart(options: CheckpointOptions): Promise<SessionReport> {
  const started = performance.now();
  const saved = await saveHandoff(options);
  const { before, handoff, generated, path } = saved;
  const after = await updateSession(options.store, options.sessionId, (current) => {
    const fresh = { ...leaveThreads(current), handoff: null, writtenHandoff: saved.digest };
    const content = { ...handoff, constraints: current.handoff?.content.constraints ?? [] };
    return adoptHandoff(fresh, { content, source: path, generated, covers: before.totals.turns });
  });
  return report(options, {
    ...saved,
    action: 'restart',
    title: `Restarted the session from ${options.to ?? HANDOFF_FILE}`,
    started,
    after,
    kept: [...contentsOf(handoff), ...(after.records.length > 0 ? ['The latest turns, word for word'] : [])],
    leftBehind: [...endedWith(before), ...saved.omitted],
  });
}

/** `missing` names those of the five sections that the file lacks. */
export async function bootstrap(
  options: SessionOptions & { from?: string; append?: boolean },
): Promise<SessionReport & { handoff: Handoff; missing: string[] }> {
  const started = performance.now();
  const name = options.from ?? HANDOFF_FILE;
  const path = resolve(options.folder, name);
  const { handoff, missing } = await readHandoffFile(path);
  const { store, sessionId } = options;
  const before = readSession(store, sessionId);
  const adopt = (base: Session): Session =>
    adoptHandoff(base, { content: handoff, source: path, generated: [], covers: base.handoff?.covers ?? 0 });
  const after = await (options.append
    ? updateSession(store, sessionId, adopt)
    : startSession(store, adopt({ ...emptySession(), writtenHandoff: before.writtenHandoff })));
  const notes = missing.length > 0 ? [`Missing from ${name}: ${missing.join(', ')}.`] : [];
  const unlisted = after.handoff?.content.constraints.length ?? 0;
  if (unlisted > 0) {
    notes.push(`The standing list has no room for ${plural(unlisted, 'constraint')}. The agent still gets every one.`);
  }
  const summary = await report(options, {
    action: 'bootstrap',
    title: options.append ? `Added ${name} to the session` : `Started a session from ${name}`,
    started,
    before,
    after,
    path,
    notes,
    kept: contentsOf(handoff),
    leftBehind: options.append ? [] : lostWith(before, after),
  });
  return { ...summary, handoff, missing };
}

export async function newSession(options: SessionOptions): Promise<SessionReport> {
  const started = performance.now();
  const before = readSession(options.store, options.sessionId);
  const after = await startAfter(options.store, options.sessionId);
  const leftBehind = lostWith(before, after);
  return report(options, {
    action: 'new',
    title: 'Started a new session',
    started,
    before,
    after,
    notes: after.constraints.length > 0 ? ['To bring the constraints along: prpt constraints --bring'] : [],
    kept: [],
    leftBehind,
  });
}

/** The new session offers the earlier one's constraints. */
export function startAfter(store: Store, earlierId: string): Promise<Session> {
  return startSession(store, { ...emptySession(), constraints: leftBy(readSession(store, earlierId)) });
}

interface SavedHandoff extends Composition {
  /** The session that the file describes. */
  before: Session;
  path: string;
  digest: string;
  keptCopy: string | null;
  call: SmallModelCall | null;
  notes: string[];
}

async function saveHandoff(options: CheckpointOptions): Promise<SavedHandoff> {
  const { store, sessionId, transport, timeoutSeconds, signal, readExchange } = options;
  const asked = readSession(store, sessionId);
  if (asked.records.length === 0 && standingIn(asked).length === 0 && !asked.handoff) {
    throw new Error('There is nothing to hand off yet: this session has no turns.');
  }
  const asksModel = transport && recordsSinceHandoff(asked).length > 0;
  const written = asksModel
    ? await askForProse(asked, saidIn(asked, readExchange), { transport, timeoutSeconds, signal })
    : null;
  const prose = written && 'prose' in written ? { ...written.prose, covers: asked.totals.turns } : null;

  // Another window may have finished a turn while the model was writing.
  const before = readSession(store, sessionId);
  signal.throwIfAborted();
  const turns = saidIn(before, readExchange);
  const composition = composeHandoff(before, turns, prose);
  const path = resolve(options.folder, options.to ?? HANDOFF_FILE);
  const content = withWholeTexts(composition.handoff, before, turns);
  // The file lies in the repository, where it may be committed.
  const masked = maskStored(store.stateFolder, content);
  const { digest, keptCopy } = await writeHandoffFile(path, masked, before.writtenHandoff);

  const notes = [];
  if (!written)
    notes.push('Built from the records, with no model: it quotes the turns, and guesses at no goal or decision.');
  else if ('failure' in written)
    notes.push(`Built from the records, because the small model failed: ${written.failure}`);
  if (masked.constraints.some((text) => !content.constraints.includes(text)))
    notes.push('A secret in a constraint is masked in the file.');
  if (keptCopy) notes.push(`The file that was there is kept as ${keptCopy}`);
  return { ...composition, before, path, digest, keptCopy, call: written?.call ?? null, notes };
}
