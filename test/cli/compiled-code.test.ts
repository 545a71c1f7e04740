import assert from 'node:assert/strict';
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { OFFLINE, prpt } from '../support/prpt';
import { createSandbox } from '../support/sandbox';

describe('the compiled code of prpt', () => {
  let box;
  let cache;
  beforeEach(() => {
    box = createSandbox();
    cache = join(box.home, '.promptpilot/compiled');
  });
  afterEach(() => box.remove());

  const files = () => readdirSync(cache).map((name) => join(cache, name));
  const writeTimes = () => files().map((path) => statSync(path).mtimeMs);
  async function dryRun() {
    const { stdout, exitCode } = await prpt(box, ['--dry-run', ...OFFLINE, 'Rename total to sum in cart.ts']);
    assert.deepEqual([stdout, exitCode], ['Rename total to sum in cart.ts', 0]);
  }

  it('makes no state folder, and in one that exists is written once, for its owner alone', async () => {
    await dryRun();
    assert.equal(existsSync(join(cache, '..')), false);
    mkdirSync(join(cache, '..'));
    await dryRun();
    const first = writeTimes();
    assert.ok(first.length > 0);
    assert.deepEqual(new Set([cache, ...files()].map((path) => statSync(path).mode & 0o77)), new Set([0]));
    await dryRun();
    assert.deepEqual(writeTimes(), first);
  });

  it('is made again when damaged, and what an old version left goes then', async () => {
    mkdirSync(join(cache, '..'));
    await dryRun();
    for (const path of files()) writeFileSync(path, readFileSync(path).fill(0xff, 100));
    const [damaged, old] = [readFileSync(files()[0]), join(cache, 'zz-old.v8')];
    writeFileSync(old, '');
    utimesSync(old, 0, 0);
    await dryRun();
    assert.ok(!readFileSync(files()[0]).equals(damaged));
    assert.equal(existsSync(old), false);
  });

  it('is done without where it cannot be written', async () => {
    box.write({ '.promptpilot/compiled': 'A file in the way' }, box.home);
    await dryRun();
  });
});
