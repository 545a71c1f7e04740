import assert from 'node:assert/strict';
import { noticeFor } from '../../../src/compress/notice';
import { newRun } from '../../../src/turn/turn';
import { repositoryRoot } from '../../support/sandbox';
import { commandStep, runningTurn, step, turn } from './support/cards';
import { openChat } from './support/chat';
import { button } from './support/controls';
import { assertLooksRight } from './support/looks';

const said = (text, fields = {}) => step('message', { from: 'agent', text, ...fields });
const subagent = step('subagent', { task: 'Find the callers', report: 'There are two.', isBackground: false });
const tasks = ['done', 'in-progress', 'pending'].map((status, id) => ({ id: `${id}`, text: `Part ${id}`, status }));
const WORK = [
  step('reasoning', { text: 'The delay is a constant.' }),
  step('tasks', { tasks, isWhole: true }),
  said('I will look at the **retry** code.'),
  ...['retry', 'limits', 'http', 'clock'].map((name) => step('read', { path: `src/${name}.ts`, checkout: '' })),
  subagent,
  commandStep('git log -3', { parent: subagent.id }),
  step('edit', { path: 'src/retry.ts', diff: '@@ -1,2 +1,2 @@\n-delay = 100;\n+delay = 200;\n tries = 3;\n' }),
  commandStep('npm test', { exitCode: 1, output: `1 failing\n${noticeFor('/state/outputs/abc-123.txt')}` }),
  step('approval', { what: 'Shell: git push', decision: 'refused', reason: 'Never push.' }),
];

describe('the steps on a card', () => {
  it('are one line on a finished card, which opens the rest', async () => {
    const done = turn({ lastMessage: 'The delay is 200.' });
    const chat = await openChat({ cards: [done], steps: { [done.id]: [...WORK, said('The delay is 200.')] } });
    const card = chat.cardOf(done);
    const summary = button(card, '2 commands, 1 failed · 1 file · 1 not allowed');
    await summary.waitFor();
    assert.equal(await card.getByRole('list', { name: 'Steps' }).count(), 0);
    await assertLooksRight(chat, 'steps-folded', { height: 500 });

    await summary.click();
    await button(card, 'Read retry.ts, limits.ts and 2 more').click();
    await button(card, 'Read src/http.ts').click();
    assert.deepEqual(await chat.next('openFile'), { type: 'openFile', path: 'src/http.ts', checkout: '' });
    assert.equal(await card.getByText(/The delay is a constant|git log/).count(), 0);
    await button(card, 'Subagent: Find the callers').click();
    await button(card, 'git log -3 exit 0').waitFor();
    await button(card, 'src/retry.ts +1 −1').click();
    await card.getByText('+delay = 200;').waitFor();
    await button(card, 'npm test exit 1').click();
    await button(card, 'Open the original').click();
    assert.equal((await chat.next('openOutput')).id, 'abc-123');
    assert.equal(await card.getByText('The delay is 200.').count(), 1);
    await assertLooksRight(chat, 'steps-open', { height: 1100 });
  });

  it('follow a running turn with its latest rows, also after a reload, and fold when it ends', async () => {
    const running = runningTurn({}, { text: 'I will look at the **retry** code.' });
    const chat = await openChat({ cards: [running], steps: { [running.id]: WORK } });
    const card = chat.cardOf(running);
    await card.getByRole('list', { name: "The agent's tasks" }).getByText('Part 1').waitFor();
    assert.equal(await card.getByText('I will look at the').count(), 1);
    await assertLooksRight(chat, 'steps-live', { height: 700 });

    const many = Array.from({ length: 2000 }, (_, index) => commandStep(`make part${index}`));
    await chat.setSteps(running, many);
    await button(card, 'make part1999 exit 0').waitFor();
    await chat.reload();
    await button(card, '1,992 earlier steps').waitFor();
    assert.equal(await card.locator('.step').count(), 8);

    await chat.show({ ...running, phase: 'finished', activity: null });
    await button(card, '2,000 commands').waitFor();
    assert.equal(await card.locator('.step').count(), 0);
  });

  it('make a link of path:line in a reply, if the file exists', async () => {
    const lastMessage = 'See src/text/clip.ts:12, `package.json:3:1`, src/gone.ts:4 and localhost:8080.';
    const chat = await openChat();
    const card = await chat.show(turn({ lastMessage, run: newRun(repositoryRoot, 0) }));
    await card.getByRole('link').first().click();
    assert.deepEqual(await card.getByRole('link').allInnerTexts(), ['src/text/clip.ts:12', 'package.json:3:1']);
    const path = `${repositoryRoot}/src/text/clip.ts`;
    assert.deepEqual(await chat.next('openFile'), { type: 'openFile', path, line: 12 });
  });
});
