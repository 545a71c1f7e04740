// A turn's events from its transcript, for whoever did not follow the agent as it ran.
import { type Ended, eventsOf } from '../../agents/events';
import { readTurns } from '../../agents/read-turns';
import type { Checkout } from '../checkout';
import type { BegunTurn } from '../turn';
import { feed } from './feed';
import { reduce } from './reducer';
import { awaitsPrompt, turnFor } from './which-turn';

/** Feeds all but the endings, which it returns: one for each of the turn's prompts that the transcript has. */
export async function replay(checkout: Checkout, turn: BegunTurn): Promise<Ended[]> {
  const { agent, run } = turn;
  const { transcript, offset, cwd, startedAt } = run;
  const threadId = run.threadId ?? run.resume;
  if (threadId === null) return [];
  const records = await readTurns({ agent, threadId, transcript, offset, since: startedAt, cwd }, checkout.env);

  const endings: Ended[] = [];
  let known = turn;
  for (const record of records) {
    const { news, ended } = eventsOf(agent, record);
    const taken = news.find((event) => event.kind === 'taken');
    const expected = awaitsPrompt(known.run) ? known : undefined;
    const isOwn = turnFor(taken ?? ended, { recent: [known], expected, launchId: run.isTaken ? turn.id : null });
    // Any wake-up from here on belongs to the turn that has begun since.
    if (!isOwn && endings.length > 0 && record.isUsers) break;
    if (!isOwn) continue;
    known = (taken && (reduce(known, taken) as BegunTurn | null)) ?? known;
    for (const event of news) await feed(checkout, turn, event);
    endings.push(ended);
  }
  return endings;
}
