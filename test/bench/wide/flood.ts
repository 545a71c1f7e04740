// The real Claude Code runs one command that makes 30,000 files. Each step is timed once.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { ChatHistory } from '../../../src/extension/chat/history';
import { sessionChanges } from '../../../src/review/changes';
import { currentId } from '../../../src/session/store';
import { storeOf } from '../../hook/support';
import { ALLOWED, OFFLINE } from '../../support/prpt';
import { createSandbox } from '../../support/sandbox';
import { startModel } from '../../support/scripted-model';
import { checkoutOf } from '../../support/snapshots';
import { DRY_RUN } from './inputs';
import { nodeAnd, nodeStart, program, prpt, race, raceOf, row, type Scene, shell, timer } from './measure';

const FILES = 30_000;
const PROMPT = 'Generate the API client with generate.js';
const GENERATOR = `const fs = require('fs');
  for (let n = 0; n < ${FILES}; n++) {
    if (n % 100 === 0) fs.mkdirSync('client/group' + n / 100, { recursive: true });
    fs.writeFileSync('client/group' + Math.floor(n / 100) + '/call' + n + '.ts', ('export const id = ' + n + ';\\n').repeat(8));
  }`;

const isThere = (box) => existsSync(join(box.project, 'client/group0/call0.ts'));

const inNodeStarts = (name: string, what: string, target: number, args: string[]) =>
  row(name, what, 'A Node start and `git status`', target, ({ ours }) =>
    raceOf(
      () => prpt(ours, args),
      () => nodeAnd(ours, 'git status --porcelain -uall'),
    ),
  );

export const flood: Scene = {
  async open(atEnd) {
    const model = await startModel();
    atEnd(model.close);
    const [ours, bare] = [0, 1].map(() => createSandbox({ files: { 'generate.js': GENERATOR }, agents: ['claude'] }));
    for (const box of [ours, bare]) {
      atEnd(box.remove);
      box.useModel(model);
    }
    const before = () => model.script({ shell: 'node generate.js' });
    async function bareTurn() {
      await program(bare, join(bare.bin, 'claude'), ['-p', '--permission-mode=manual', '--allowedTools=Bash'], PROMPT);
      await shell(bare, 'git add --all');
    }
    const ourTurn = () => prpt(ours, [...OFFLINE, ...ALLOWED.claude, PROMPT]);
    const turn = await race(timer(ourTurn, { before }), timer(bareTurn, { before }), 1);
    assert.ok(isThere(ours) && isThere(bare));
    // Deleting a file takes far longer once it is on the disk, so both sides must be.
    await shell(bare, 'sync -f .');
    const store = storeOf(ours);
    return { ours, bare, turn, checkout: { ...checkoutOf(ours), store }, sessionId: currentId(store) };
  },
  rows: [
    row('flood-turn', 'A turn of `prpt` that makes 30,000 files', 'Claude Code and `git add`', 1.5, ({ turn }) => turn),
    inNodeStarts('flood-show', '`prpt show` of a turn of 30,000 files', 3, ['show']),
    inNodeStarts('flood-dry-run', 'A dry run after a turn of 30,000 files', 3, DRY_RUN),
    row(
      'flood-card',
      'The sidebar makes the card of a turn of 30,000 files',
      'A Node start',
      3,
      ({ ours, checkout, sessionId }) => {
        const chat = new ChatHistory(checkout.store, () => {}, { editedPlan: () => null, logError: assert.ifError });
        function open() {
          chat.open(sessionId);
          JSON.stringify(chat.cards());
        }
        return raceOf(open, () => nodeStart(ours));
      },
    ),
    row('flood-review', 'The changes of 30,000 files, for a review', '`git diff`', 3, ({ bare, checkout, sessionId }) =>
      raceOf(
        async () => assert.equal((await sessionChanges(checkout, sessionId)).files.length, FILES),
        () => shell(bare, 'git diff --cached'),
        1,
      ),
    ),
    row(
      'flood-undo',
      '`prpt undo --all` and `prpt redo` of 30,000 files',
      '`git stash` and `pop`',
      2,
      ({ ours, bare }) =>
        raceOf(
          async () => {
            await prpt(ours, ['undo', '--all']);
            assert.ok(!isThere(ours));
            await prpt(ours, ['redo']);
            assert.ok(isThere(ours));
          },
          () => shell(bare, 'git stash -q && git stash pop -q'),
          1,
        ),
    ),
  ],
};
