// Without git, which these tests do not have on Windows. Snapshots then list the files themselves.
import assert from 'node:assert/strict';
import { closeSync, openSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { readLooks } from '../../../src/turn/watch/looks';
import { copyOnWrites } from '../../../src/turn/watch/on-writes';
import { readManifest } from '../../../src/workspace/snapshots/manifest';
import { storeOf } from '../../../src/workspace/snapshots/reference';
import { takeSnapshot } from '../../../src/workspace/snapshots/take';
import { waitFor } from '../../support/wait';
import { createUndoProject } from '../../undo/stand-in';
import { createProfile } from './set-up';

const CART = 'src/lib/Cart é.js';
const START = 'one\r\ntwo\r\nthree\r\nfour\r\nfive\r\n';

describe('undo', () => {
  let box, project;
  beforeEach(() => {
    box = createProfile();
    box.write({ [CART]: START });
    project = createUndoProject({ box });
  });
  afterEach(() => box.remove());

  const countUp = (name = CART) => project.turn('Count up', (agent) => agent.replace(name, 'one', 'ONE'));

  it("takes back the turn's line of a CRLF file and a file that it added, keeps mine, and is redone", async () => {
    const { changes } = await project.turn('Count up', async (agent) => {
      await agent.replace(CART, 'one', 'ONE');
      await agent.edit('src/new.js', () => 'new\r\n');
    });
    assert.deepEqual(
      changes.files.map(({ path, by }) => `${by} ${path}`),
      [`turn ${CART}`, 'turn src/new.js'],
    );
    project.change(CART, 'five', 'mine');
    const { exitCode, stderr } = await box.prpt(['undo']);
    assert.equal(exitCode, 0, stderr);
    assert.deepEqual([project.read(CART), project.read('src/new.js')], [START.replace('five', 'mine'), null]);
    await box.prpt(['redo', '--file', 'src\\new.js']);
    assert.deepEqual([project.read(CART), project.read('src/new.js')], [START.replace('five', 'mine'), 'new\r\n']);
  });

  it('knows a file that the agent spelled in another case, and keeps its name', async () => {
    await countUp(CART.toLowerCase());
    assert.deepEqual((await project.undo()).files, [CART]);
    assert.deepEqual([project.read(CART), readdirSync(join(box.project, 'src/lib'))], [START, ['Cart é.js']]);
  });

  it('waits for a program that has the file open', async () => {
    await countUp();
    const scanner = openSync(join(box.project, CART), 'r');
    const undone = project.undo();
    await sleep(300);
    closeSync(scanner);
    assert.deepEqual([(await undone).refused, project.read(CART)], [[], START]);
  });

  it('follows a repository that was renamed', async () => {
    // Wine keeps no birth time for a folder, so it is known by our mark in .git.
    box.write({ '.git/HEAD': 'ref: refs/heads/main\n' });
    await countUp();
    assert.match((await box.prpt(['show'])).stdout, /Count up/);
    const renamed = join(box.root, 'renamed');
    renameSync(box.project, renamed);
    const { stderr } = await box.prpt(['undo'], { cwd: renamed });
    assert.equal(project.read(CART, renamed), START, stderr);
  });

  it('copies a file of a subfolder when it is written, and lets the folders above it be renamed', async () => {
    const { checkout } = project;
    const { sessionId, id } = await countUp();
    const turn = { ...checkout, sessionId, id };
    box.write({ 'docs/a.md': 'one' });
    const manifest = readManifest(storeOf(checkout), await takeSnapshot(checkout));
    // Wine watches only the subfolders that are made later.
    rmSync(join(box.project, 'docs'), { recursive: true });
    const stop = copyOnWrites(turn, manifest);
    try {
      const isCopied = () => readLooks(turn).some(({ step }) => step?.startsWith('written'));
      await waitFor('a copy', () => isCopied() || box.write({ 'docs/a.md': 'saved' }));
      renameSync(join(box.project, 'src'), join(box.project, 'source'));
    } finally {
      await stop();
    }
  });
});
