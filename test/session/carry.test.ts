import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { MASK_WARNING } from '../../src/session/context';
import { bootstrap, checkpoint, restart } from '../../src/session/handoff/commands';
import { parseHandoff } from '../../src/session/handoff/parse';
import { currentId } from '../../src/session/store';
import { exchangeReader } from '../../src/turn/exchange';
import { createProject } from '../turn/project';

const numbered = (word, count) =>
  Array.from({ length: count }, (_, at) => `${at + 1}. ${word} the part ${at + 1} ${'with care '.repeat(10)}now`).join(
    '\n',
  );
const PLAN = `# The plan\n\n## Next steps\n${numbered('Move', 60)}`;
const TASK = `Port the importer.\n${numbered('Port', 70)}`;
const FAILED = { status: 'failed', lastMessage: null };
const ANSWER = 'Asked “Which database?”, the user answered: SQLite';

let count = 0;
const step = (kind, body) => ({ kind, id: `step-${++count}`, at: count, endedAt: count, ...body });
const tasks = (isWhole, ...rows) =>
  step('tasks', { isWhole, tasks: rows.map(([id, text, status]) => ({ id, text, status })) });
const timesIn = (text, part) => text.split(part).length - 1;

describe('the carry', () => {
  let project;
  beforeEach(() => {
    project = createProject();
  });
  afterEach(() => project.remove());

  const carried = async (prompt, more) => (await project.begin(prompt, { agent: 'codex', ...more })).context;
  const handoffFile = () => parseHandoff(readFileSync(join(project.project, 'handoff.md'), 'utf8')).handoff;
  function options() {
    const sessionId = currentId(project.store);
    const offline = { transport: null, timeoutSeconds: 30, signal: new AbortController().signal };
    return { ...project.checkout, sessionId, readExchange: exchangeReader(project.store, sessionId), ...offline };
  }
  async function chatter(turns) {
    for (let turn = 0; turn < turns; turn++) {
      await project.play(`Explain module ${turn}`, { outcome: { lastMessage: numbered('See', 45) } });
    }
  }
  async function decide() {
    await project.play('Plan the move', {
      steps: [
        step('question', { question: 'Which database?', options: [], answer: 'SQLite' }),
        step('plan', { text: PLAN, isApproved: true }),
        step('plan', { text: 'A plan that was turned down', isApproved: false }),
        step('message', { from: 'user', text: 'No, keep the first' }),
        step('plan', { text: "A subagent's plan", isApproved: null, parent: 'other' }),
        tasks(false, ['1', 'Move the schema', 'pending'], ['2', 'Move the rows', 'pending']),
      ],
    });
    await project.play('Begin with the schema', { steps: [tasks(false, ['1', null, 'done'])] });
  }
  function assertDecided(text) {
    for (const part of [PLAN, ANSWER, '- (done) Move the schema\n- (pending) Move the rows']) {
      assert.equal(timesIn(text, part), 1, part);
    }
    assert.doesNotMatch(text, /turned down|subagent's plan/);
  }

  it('gives a long plan whole, and once, to the thread that implements it', async () => {
    const outcome = { lastMessage: `<proposed_plan>\n${PLAN}\n</proposed_plan>`, contextTokens: 70_000 };
    await project.play('Plan it', { agent: 'codex', outcome, steps: [step('plan', { text: PLAN, isApproved: null })] });
    const { rollover, context } = await project.begin('Implement the plan', { agent: 'codex' });
    assert.equal(rollover.tokensBefore, 70_000);
    assert.equal(timesIn(context, PLAN), 1);
  });

  it('gives the other agent the plan, the answers and the open tasks, however old their turn is', async () => {
    await decide();
    assert.match(await carried('Go on with the rows'), /during the turn: No, keep the first/);
    await chatter(9);
    const context = await carried('Go on with the rows');
    assert.doesNotMatch(context, /User: Plan the move/);
    assertDecided(context);
  });

  it('leaves out a task list that is done', async () => {
    await decide();
    await project.play('Now the rows', { steps: [tasks(false, ['2', null, 'done'])] });
    assert.doesNotMatch(await carried('Tidy up'), /task list/);
  });

  it('gives every unfinished task whole, and one that was tried twice once', async () => {
    const others = ['Test', 'Document', 'Release', 'Announce'].map((word) => numbered(word, 70));
    for (const prompt of [TASK, TASK, ...others]) await project.play(prompt, { outcome: FAILED });
    const context = await carried('continue');
    for (const prompt of [TASK, ...others]) assert.equal(timesIn(context, prompt), 1);
  });

  it('keeps an unfinished task after other work, until a turn has finished it', async () => {
    await project.play(TASK, { outcome: FAILED });
    await chatter(9);
    assert.ok((await carried('Back to the importer')).includes(`calls for it:\n- ${TASK}`));
    await project.play(TASK);
    assert.doesNotMatch(await carried('Tidy up'), /left unfinished/);
  });

  it('names a file that has all of an older text which does not fit', async () => {
    await project.play(TASK);
    await project.play('Explain the importer');
    const [, path] = /in the file (.+) \. Read it/.exec(await carried('Tidy up'));
    assert.equal(readFileSync(path, 'utf8'), TASK);
  });

  const WITH_KEY = 'Put apiKey = "test_key_1234567890abcdef" into the fixture';

  it('gives a task as it was typed to the agent that continues it, and masked with any other prompt', async () => {
    const { id } = await project.play(WITH_KEY, { source: 'editor', outcome: FAILED });
    for (const turn of [{ prompt: 'Finish the task of the other agent', continues: id }, { prompt: 'continue' }]) {
      const { context, notes } = await project.begin(turn.prompt, { agent: 'codex', source: 'editor', ...turn });
      assert.ok(context.includes(`User: ${WITH_KEY}`), context);
      assert.deepEqual(notes, []);
    }
    assert.doesNotMatch(await carried('Explain the importer', { source: 'editor' }), /test_key/);
  });

  it('tells the card and the agent where only a masked value is left', async () => {
    await project.play(WITH_KEY, { outcome: FAILED });
    const { context, notes } = await project.begin('continue', { agent: 'codex' });
    assert.ok(context.includes(MASK_WARNING));
    assert.match(notes.join(), /went masked/);
  });

  it('writes all that was decided into a handoff, and gives it to the next session', async () => {
    await decide();
    const reply = numbered('Report', 70);
    await project.play('Report on it', { outcome: { lastMessage: reply } });
    await project.play(TASK, { outcome: FAILED });
    await checkpoint(options());
    assert.deepEqual(handoffFile().decisions, [ANSWER]);
    await bootstrap(options());
    // Only the first thread gets all of a long handoff.
    for (const agent of ['claude', 'codex']) {
      const { context } = await project.play('Go on with the rows', { agent });
      assertDecided(context);
      for (const part of [TASK, reply]) assert.ok(context.includes(part));
    }
    await checkpoint(options());
    assert.equal(handoffFile().extras.find(({ title }) => title === 'Latest plan').text, PLAN);
  });

  it('says each thing once after a restart', async () => {
    await decide();
    await restart(options());
    assertDecided(await carried('Go on with the rows'));
  });

  for (const goal of ['(none)\nShip it', '(none)\n\nShip it', '(none) Ship it', 'Ship it\n(none)']) {
    it(`takes a goal and an item that were typed as ${JSON.stringify(goal)}`, async () => {
      project.write({ 'handoff.md': `## Goal\n${goal}\n\n## Open items\n${goal.toLowerCase()}\n` });
      const { handoff } = await bootstrap({
        ...project.checkout,
        sessionId: (await project.session()).id,
        readExchange: () => null,
      });
      assert.deepEqual([(await project.session()).title, handoff.openItems], ['Ship it', ['ship it']]);
    });
  }
});
