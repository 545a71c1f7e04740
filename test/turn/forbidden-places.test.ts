import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { brokenBy } from '../../src/constraints/check';
import { notePlaces, touchedPlaces } from '../../src/turn/watch/forbidden-places';
import { readManifest } from '../../src/workspace/snapshots/manifest';
import { storeOf } from '../../src/workspace/snapshots/reference';
import { takeSnapshot } from '../../src/workspace/snapshots/take';
import { createSandbox } from '../support/sandbox';
import { checkoutOf } from '../support/snapshots';

const ruleOn = (...paths) => ({ forbids: { paths, commands: [] }, allows: { paths: [], commands: [] } });
const RULES = [ruleOn('package.json', '.env', 'migrations/')];
const FILES = { 'a/package.json': '{}', 'a/b.ts': '', '.gitignore': '.env\nnode_modules/\n', '.env': 'A=1' };

describe("the places that show a forbidden change at a turn's end", () => {
  let box;
  let turn;
  beforeEach(async () => {
    box = createSandbox({ files: { ...FILES, 'node_modules/x/package.json': '{}' } });
    for (const empty of ['db/migrations', 'spare/deep']) mkdirSync(join(box.project, empty), { recursive: true });
    box.write({ 'outside/package.json': '{}' }, box.root);
    turn = { ...checkoutOf(box), sessionId: 's', id: 't' };
    const start = readManifest(storeOf(turn), await takeSnapshot(turn));
    await sleep(30);
    // As if the files were older than the slack for coarse clocks.
    await notePlaces(turn, { ...start, takenAt: Date.now() + 1985 }, RULES);
  });
  afterEach(() => box.remove());

  for (const [script, broken] of [
    ['echo 1 > a/b.ts; mkdir c; echo 1 > c/d.ts; echo 1 > node_modules/x/package.json', []],
    ['echo 1 > a/package.json', ['a/package.json']],
    ['chmod +x a/package.json', ['a/package.json']],
    ['rm .env', ['.env']],
    ['mv a z', ['a/package.json', 'z/package.json']],
    ['touch db/migrations/1.sql spare/deep/.env', ['db/migrations/1.sql', 'spare/deep/.env']],
    ['mv ../outside spare/deep/in', ['spare/deep/in/package.json']],
  ]) {
    it(`after ${script}`, () => {
      execFileSync('sh', ['-c', script], { cwd: box.project });
      const files = brokenBy(touchedPlaces(turn, RULES), RULES).map(({ file }) => file);
      assert.deepEqual([...new Set(files)].sort(), broken);
    });
  }

  it('say nothing of a rule that came later, or of a turn that has none', () => {
    assert.equal(touchedPlaces(turn, [...RULES, ruleOn('a/b.ts')]), null);
    assert.equal(touchedPlaces({ ...turn, id: 'other' }, RULES), null);
  });
});
