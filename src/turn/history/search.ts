// Finding a session by anything in it: a prompt, a reply or a changed file.
import { setImmediate as nextTurnOfEventLoop } from 'node:timers/promises';
import type { SessionSummary } from '../../session/history';
import type { Store } from '../../session/store';
import { findIn } from '../../telemetry/usage/words';
import { ownFiles } from '../changes';
import { wholeReply } from '../life/outcome';
import { readStepsOf } from '../steps/log';
import type { Turn } from '../turn';
import { entryIds, readTurn } from '../turn-store';

const TURNS_AT_ONCE = 10;

/** The line that holds `text`, in any case; '' if the title does; null if nothing does. */
export async function findInSession(
  store: Store,
  { id: sessionId, title, lines }: SessionSummary,
  text: string,
  signal?: AbortSignal,
): Promise<string | null> {
  if (title.toLowerCase().includes(text.toLowerCase())) return '';
  let found = findIn(lines.toReversed(), text);
  for (const [index, id] of entryIds(store, sessionId).reverse().entries()) {
    if (found !== null || signal?.aborted) break;
    if (index % TURNS_AT_ONCE === 0) await nextTurnOfEventLoop();
    const turn = readTurn(store, { sessionId, id });
    found = turn && findIn(wordsIn(store, turn), text);
  }
  return found;
}

function wordsIn(store: Store, turn: Turn): string[] {
  const { prompt, steering, clarification, decision, changes } = turn;
  const steps = readStepsOf(store, turn, ['edit', 'message']).flatMap((step) => {
    if (step.kind === 'edit') return step.path;
    return step.kind === 'message' && step.from === 'agent' ? step.text : [];
  });
  const said = [prompt, clarification?.answer, ...steering, wholeReply(turn), decision?.answer];
  return [...said, ...ownFiles(changes), ...steps].map((words) => words ?? '');
}
