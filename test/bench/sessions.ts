// Whether the store slows down as it fills: saving a turn, and listing the history.
import { listSessions } from '../../src/session/history';
import { startSession, writeSession } from '../../src/session/store';
import { updateTurn } from '../../src/turn/turn-store';
import { createProject } from '../turn/project';

const ROUNDS = 40;
const SESSIONS = 500;
const median = (values: number[]) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

async function timed(work: () => unknown) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

const project = createProject({ files: { 'src/retry.ts': '' } });
const outcome = { lastMessage: 'The delay now doubles after each attempt, up to a limit. '.repeat(20) };
const play = (sessionId: string, number: number) =>
  project.play(`Double the delay in src/retry.ts after attempt ${number}, and log it`, { sessionId, outcome });

async function sessionOf(turns: number) {
  const { id } = await startSession(project.store);
  let last = await play(id, 0);
  for (let number = 1; number < turns; number++) last = await play(id, number);
  return { turns, last, saves: [], wholeTurns: [] };
}

try {
  const sizes = [await sessionOf(10), await sessionOf(1000)];
  for (let round = 0; round < ROUNDS; round++) {
    for (const { last, saves, wholeTurns } of sizes) {
      saves.push(await timed(() => updateTurn(project.store, last, () => ({ notes: [`${round}`] }))));
      wholeTurns.push(await timed(() => play(last.sessionId, round)));
    }
  }
  const [few, many] = sizes;
  const row = (name: string) => ({
    '10 turns, ms': median(few[name]).toFixed(2),
    '1,000 turns, ms': median(many[name]).toFixed(2),
    ratio: (median(many[name]) / median(few[name])).toFixed(2),
  });
  console.table({ 'Saving a turn': row('saves'), 'Beginning and finishing one': row('wholeTurns') });

  // Each is a copy of a session whose memory is full.
  const full = await project.session(many.last.sessionId);
  for (let count = listSessions(project.store).length; count < SESSIONS; count++) {
    await project.store.locked(() => writeSession(project.store, { ...full, id: crypto.randomUUID() }));
  }
  const lists = [];
  for (let round = 0; round < 9; round++) lists.push(await timed(() => listSessions(project.newCheckout().store)));
  console.log(
    `Listing ${SESSIONS} sessions: ${lists[0].toFixed(0)} ms at first, median ${median(lists).toFixed(0)} ms (target 200)`,
  );
} finally {
  project.remove();
}
