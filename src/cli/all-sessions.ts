// `prpt sessions --all`.
import { PROFILES } from '../agents/profiles';
import { makeCurrent } from '../session/store';
import { joined } from '../text/lists';
import { plural } from '../text/numbers';
import { timeText } from '../text/time';
import type { Checkout } from '../turn/checkout';
import { listEverywhere, type PastSession } from '../turn/history/everywhere';
import { openPast } from '../turn/history/open-thread';
import { printJson, printText, progress, UsageError, warn } from './output';
import { readUsageAloud } from './usage';

interface AllOptions {
  switch?: string;
  search?: string;
  json?: boolean;
}

/** An agent's ids can begin with the time, so that eight characters would not tell two apart. */
const SHORT_ID = 13;

export async function allSessionsCommand(checkout: Checkout, options: AllOptions): Promise<void> {
  const { threads, warnings } = await readUsageAloud(checkout);
  for (const warning of warnings) warn(warning);
  const all = await listEverywhere(checkout, threads);
  if (options.switch !== undefined) return switchTo(checkout, named(all, options.switch), options.json);

  const sessions = [];
  for (const { find, thread, updatedAt, ...session } of all) {
    const found = await find(options.search ?? '');
    if (found !== null)
      sessions.push({ ...session, updatedAt: new Date(updatedAt).toISOString(), ...(found && { found }) });
  }
  if (options.json) return printJson({ sessions });
  const lines = sessions.map(({ id, title, turns, updatedAt, project, agent, found }) => {
    const where = joined(project, agent !== undefined && `${PROFILES[agent].name}’s own thread`);
    const columns = [
      id.slice(0, SHORT_ID),
      timeText(updatedAt),
      plural(turns, 'turn').padStart(9),
      title,
      `[${where}]`,
    ];
    return `${columns.join('  ')}${found ? `\n    ${found}` : ''}`;
  });
  printText(lines.join('\n') || 'No session matches.');
}

function named(all: PastSession[], name: string): PastSession {
  const [session, another] = all.filter(({ id }) => name !== '' && id.startsWith(name));
  if (session && !another) return session;
  const cause = session ? `More than one session begins with "${name}".` : `There is no session "${name}".`;
  throw new UsageError(`${cause} "prpt sessions --all" lists them.`);
}

async function switchTo(here: Checkout, session: PastSession, json?: boolean): Promise<void> {
  const { checkout, id } = await openPast(here, session);
  await makeCurrent(checkout.store, id);
  if (json) printJson({ id, folder: checkout.folder });
  else progress(`“${session.title}” is now the current session in ${checkout.folder}.`);
}
