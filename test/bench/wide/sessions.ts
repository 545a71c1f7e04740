// A project with 5,000 sessions, and a session of 1,000 turns, each beside a small one.
import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ChatHistory } from '../../../src/extension/chat/history';
import { sessionChanges } from '../../../src/review/changes';
import { listSessions } from '../../../src/session/history';
import { SESSIONS, sessionFolder, turnsFolder } from '../../../src/session/layout';
import { startSession } from '../../../src/session/store';
import { entryOf, eventOf, install } from '../../hook/support';
import { OFFLINE } from '../../support/prpt';
import { DRY_RUN, pathOf, projectOf, REPLY, usualTurn } from './inputs';
import { longestPause, nodeAnd, parsing, prpt, race, raceOf, row, type Scene, shell, timer } from './measure';

const NO_SLOWER = 1.5;
const PARSING = 'Node parses those files';

const olderId = (n: number) => `${(Date.parse('2026-01-01') + n * 1000).toString(36)}-${n}`;

/** Gives the files of `folder` whose name passes `isWanted` with other ids in their names and their text. */
function copier(folder: string, isWanted: (name: string) => boolean) {
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter(isWanted);
  const files = names.map((name) => [name, readFileSync(join(folder, name), 'utf8')]);
  return (ids: string[][]) =>
    Object.fromEntries(
      files.map((file) => file.map((text) => ids.reduce((all, [a, b]) => all.replaceAll(a, b), text))),
    );
}

/** The current session is the newest, and has five turns. Each other has two. */
async function withSessions(atEnd, count: number) {
  const project = projectOf(atEnd, 100);
  const turns = [await usualTurn(project, 0), await usualTurn(project, 1)];
  const [{ sessionId }] = turns;
  const folderOf = (id) => join(project.store.folder, sessionFolder(id));
  const copy = copier(folderOf(sessionId), (name) => /\.(json|steps)$/.test(name));
  for (let n = 2; n < count; n++) {
    const id = randomUUID();
    project.write(copy([[sessionId, id], ...turns.map((turn, at) => [turn.id, olderId(2 * n + at)])]), folderOf(id));
  }
  await startSession(project.store);
  for (let n = 2; n < 7; n++) await usualTurn(project, n);
  await install(project, { agents: ['claude'] });
  return project;
}

/** The latest `editing` turns each edit three files. The others only read. */
async function withTurns(atEnd, count: number, editing: number) {
  const project = projectOf(atEnd, 200);
  const { sessionId, id } = await project.turn('Where is the delay set?', 'ls packages');
  const folder = join(project.store.folder, turnsFolder(sessionId));
  const copy = copier(folder, (name) => name.startsWith(id));
  for (let n = editing + 1; n < count; n++) project.write(copy([[id, olderId(n)]]), folder);
  const edits = [];
  for (let n = 0; n < editing; n++) edits.push(await usualTurn(project, n));
  return { ...project, sessionId, edits };
}

const sessionsIn = ({ store }) => join(store.folder, SESSIONS);

/** The job is the same in both projects. */
function sameJob(against: string) {
  return (name: string, what: string, work, after = (_project): unknown => null) =>
    row(name, what, against, NO_SLOWER, (projects) => {
      const [large, small] = projects.map((each) => timer(() => work(each), { after: () => after(each) }));
      return race(large, small);
    });
}

const undo = (project) => prpt(project, ['undo']);
const redo = (project) => prpt(project, ['redo']);

async function hookedTurn(project) {
  const id = randomUUID();
  const send = (name, fields = {}) =>
    shell(
      project,
      entryOf(project, 'claude', name),
      JSON.stringify(eventOf(project, name, { prompt_id: id, ...fields })),
    );
  await send('UserPromptSubmit', { prompt: `Add a tax field to ${pathOf(50)}` });
  await send('PreToolUse', { tool_name: 'Edit', tool_input: { file_path: pathOf(50) }, tool_use_id: id });
  project.write({ [pathOf(50)]: id });
  await send('Stop');
}

const amongMany = sameJob('Among 2');
const listing = (name: string, args: string[], files: RegExp) =>
  row(name, `\`prpt sessions${args.map((arg) => ` ${arg}`).join('')}\`, 5,000 sessions`, PARSING, 3, ([many]) =>
    race(
      timer(() => prpt(many, ['sessions', ...args])),
      parsing(many, sessionsIn(many), files),
      1,
    ),
  );

export const history: Scene = {
  async open(atEnd) {
    const projects = [await withSessions(atEnd, 5000), await withSessions(atEnd, 2)];
    assert.equal((await listSessions(projects[0].store)).length, 5000);
    return projects;
  },
  rows: [
    listing('sessions-list', [], /session\.json$/),
    listing('sessions-all', ['--all'], /session\.json$/),
    listing('sessions-search', ['--search', 'nowhere'], /\.(json|steps)$/),
    row(
      'sessions-picker',
      'Longest pause while Session History reads 5,000 sessions',
      'The limit',
      1,
      async ([{ store }]) => [await longestPause(() => listSessions(store)), 50],
    ),
    amongMany('sessions-dry-run', 'A dry run among 5,000 sessions', (each) => prpt(each, DRY_RUN)),
    amongMany('sessions-show', '`prpt show` among 5,000 sessions', (each) => prpt(each, ['show'])),
    amongMany('sessions-undo', '`prpt undo` among 5,000 sessions', undo, redo),
    amongMany('sessions-restart', '`prpt restart` among 5,000 sessions', (each) => prpt(each, ['restart', ...OFFLINE])),
    amongMany('sessions-hooks', 'A turn’s three command hooks among 5,000 sessions', hookedTurn),
  ],
};

function openInSidebar({ store, sessionId }) {
  const chat = new ChatHistory(store, () => {}, { editedPlan: () => null, logError: assert.ifError });
  chat.open(sessionId);
  const cards = chat.cards();
  // The view asks for the summary of each card that it draws.
  for (const { id } of cards.slice(-30)) chat.steps.show({ cardId: id, parent: null }, 0);
  return JSON.stringify(cards);
}

const inLong = sameJob('In 100');
const EDITING = 40;

export const longSession: Scene = {
  open: async (atEnd) => [await withTurns(atEnd, 1000, EDITING), await withTurns(atEnd, 100, EDITING)],
  rows: [
    inLong('sessions-long-open', 'The sidebar opens a session of 1,000 turns', openInSidebar),
    inLong('sessions-long-dry-run', 'A dry run in a session of 1,000 turns', (each) => prpt(each, DRY_RUN)),
    inLong('sessions-long-undo', '`prpt undo` in a session of 1,000 turns', undo, redo),
    row('sessions-long-rewind', `A rewind of ${EDITING} turns in a session of 1,000`, 'Of 4', 3, ([long]) => {
      const [far, near] = [EDITING, 4].map((count) =>
        timer(() => prpt(long, ['undo', '--rewind', '--turn', long.edits.at(-count).id]), { after: () => redo(long) }),
      );
      return race(far, near, 1);
    }),
    row(
      'sessions-long-review',
      'The changes of a session of 1,000 turns, for a review',
      'A Node start and `git diff`',
      3,
      ([long]) =>
        raceOf(
          () => sessionChanges(long.checkout, long.sessionId),
          () => nodeAnd(long, 'git diff'),
        ),
    ),
    inLong('sessions-long-restart', '`prpt restart` in a session of 1,000 turns', (each) =>
      prpt(each, ['restart', ...OFFLINE]),
    ),
    inLong('sessions-long-turn', 'Beginning and finishing a turn in a session of 1,000 turns', (each) =>
      each.play('Explain the delay', { outcome: { lastMessage: REPLY } }),
    ),
  ],
};
