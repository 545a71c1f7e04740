// A turn of 2,000 commands.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readThread as readClaude } from '../../../src/agents/claude/transcript/thread';
import { readThread as readCodex } from '../../../src/agents/codex/transcript/thread';
import { ChatHistory } from '../../../src/extension/chat/history';
import { stepsFile } from '../../../src/session/layout';
import { checksOf } from '../../../src/turn/life/verdict';
import { appendSteps } from '../../../src/turn/steps/log';
import { claudeThread, codexThread } from '../../support/transcripts';
import { commandsOf, pathOf, projectOf } from './inputs';
import { prpt, race, raceOf, row, type Scene, timer } from './measure';

const COMMANDS = 2000;
const LIVE_ROWS = 8;
const OUTPUT = 'ok 12 - the "token" bucket refills after each attempt, under its key (4 ms)\n'.repeat(130);

function parse(path: string) {
  for (const line of readFileSync(path, 'utf8').split('\n')) if (line) JSON.parse(line);
}

async function turnOf(project, count: number) {
  const agent = await project.start('Get the tests to pass');
  await agent.edit(pathOf(0), (text) => `${text}// ${count}\n`);
  appendSteps(project.checkout, agent.turn, commandsOf(count));
  return agent.end();
}

/** The time to end a turn in which one more command rewrote a file for every other command. */
async function ending(project, count: number) {
  const agent = await project.start('Get the tests to pass');
  appendSteps(project.checkout, agent.turn, commandsOf(count));
  await agent.run(
    `node -e "for (let n = 0; n < ${count / 2}; n++) fs.writeFileSync('made' + n + '.ts', n + ' ${Date.now()}')"`,
  );
  return timer(async () => assert.equal((await agent.end()).changes.files.length, count / 2))();
}

function showLive({ store }, { sessionId, id }) {
  const chat = new ChatHistory(store, JSON.stringify, { editedPlan: () => null, logError: assert.ifError });
  chat.open(sessionId);
  chat.steps.show({ cardId: id, parent: null }, LIVE_ROWS);
  return chat;
}

const besideParsing = (name: string, what: string, target: number, work) =>
  row(name, what, 'Parsing its steps', target, ({ project, long }) =>
    raceOf(
      () => work(project, long),
      () => parse(join(project.store.folder, stepsFile(long.sessionId, long.id))),
    ),
  );

function transcript(agent: string, name: string, threadOf, read) {
  return row(`steps-${agent}`, `Storing 2,000 commands from ${name}’s transcript`, 'Parsing it', 5, ({ project }) => {
    const thread = threadOf(project.home, { cwd: project.project });
    thread.prompt('Get the tests to pass');
    for (const { command } of commandsOf(COMMANDS)) thread.reply({ command, result: OUTPUT });
    thread.reply({});
    thread.save();
    let stored;
    async function store() {
      const position = { threadId: thread.id, transcript: thread.path, offset: 0, since: 0 };
      const [{ steps, requests }] = await read(thread.path, position, project.env);
      assert.ok(steps.length > COMMANDS);
      appendSteps(project.checkout, stored, steps, requests);
    }
    const before = async () => {
      stored = await project.play('Get the tests to pass');
    };
    return race(
      timer(store, { before }),
      timer(() => parse(thread.path)),
    );
  });
}

export const steps: Scene = {
  async open(atEnd) {
    const project = projectOf(atEnd, 20);
    return { project, long: await turnOf(project, COMMANDS), short: await turnOf(project, 20) };
  },
  rows: [
    besideParsing('steps-verdict', 'The verdict on a turn of 2,000 commands', 20, ({ checkout }, turn) =>
      assert.equal(checksOf(checkout, turn, turn.changes).state, 'passed'),
    ),
    besideParsing('steps-open', 'The sidebar opens a turn of 2,000 commands', 10, showLive),
    row('steps-show', '`prpt show` of a turn of 2,000 commands', 'Of 20 commands', 2, ({ project, long, short }) =>
      raceOf(...[long, short].map((turn) => () => prpt(project, ['show', turn.id]))),
    ),
    row(
      'steps-next',
      'A step after 2,000 is stored and sent to the view',
      'After 20',
      3,
      ({ project, long, short }) => {
        const [late, early] = [long, short].map((turn) => {
          const chat = showLive(project, turn);
          return () => {
            appendSteps(project.checkout, turn, commandsOf(1));
            chat.steps.update(turn.id);
          };
        });
        return raceOf(late, early);
      },
    ),
    row('steps-end', 'Ending a turn of 2,000 commands and 1,000 files', 'A tenth of both', 10, ({ project }) =>
      race(...[COMMANDS, COMMANDS / 10].map((count) => () => ending(project, count)), 1),
    ),
    transcript('claude', 'Claude Code', claudeThread, readClaude),
    transcript('codex', 'Codex', codexThread, readCodex),
  ],
};
