import assert from 'node:assert/strict';
import { once } from 'node:events';
import { closeSync, openSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { sessionFile, sessionFolder, storeFolder } from '../../../src/session/layout';
import { openStore, readSession, updateSession } from '../../../src/session/store';
import { writePrivateFile } from '../../../src/workspace/private-files';
import { createProfile } from './set-up';

describe('the store', () => {
  let box;
  let store;
  beforeEach(() => {
    box = createProfile();
    store = openStore(box.home, { warn: assert.fail });
  });
  afterEach(() => box.remove());

  const writer = (job) => box.run(process.execPath, [join(import.meta.dirname, 'store-writer.js'), job, box.home]);
  const rename = (title) => updateSession(store, 'shared', (session) => ({ ...session, title }));
  const title = () => readSession(store, 'shared').title ?? '';

  it('loses no change of three processes, and a reader never sees half of one', async () => {
    let results;
    void Promise.all([writer('count'), writer('count'), writer('count')]).then((all) => {
      results = all;
    });
    for (let seen = 0; !results; await sleep(5)) {
      const { length } = title();
      assert.ok(length >= seen, `${length} after ${seen}`);
      seen = length;
    }
    for (const { exitCode, stderr } of results) assert.deepEqual([exitCode, stderr], [0, '']);
    assert.equal(title().length, 75);
    assert.deepEqual(readdirSync(join(storeFolder(box.home), sessionFolder('shared'))), [
      'session.json',
      'session.json.spare',
    ]);
  });

  it('waits for a live holder of the lock, and takes it from a killed one', async () => {
    const holder = writer('hold');
    await once(holder.stdout, 'data');
    const renamed = rename('after');
    await once(holder.stdout, 'data');
    assert.equal(title(), '');
    holder.kill('SIGKILL');
    await Promise.all([holder, renamed]);
    assert.equal(title(), 'after');
  });

  it("waits for a file that is open in the hooks' synchronous code", async () => {
    const path = join(box.home, 'project.json');
    writePrivateFile(path, 'before');
    const hold = 'fs.openSync(process.argv[1]); console.log("open"); setTimeout(() => {}, 300)';
    const scanner = box.run(process.execPath, ['-e', hold, path]);
    await once(scanner.stdout, 'data');
    writePrivateFile(path, 'after');
    await scanner;
    assert.equal(readFileSync(path, 'utf8'), 'after');
  });

  it('replaces a file once a program that has it open, such as a virus scanner, lets go', async () => {
    await rename('before');
    const scanner = openSync(join(storeFolder(box.home), sessionFile('shared')), 'r');
    const renamed = rename('after');
    await sleep(300);
    assert.equal(title(), 'before');
    closeSync(scanner);
    await renamed;
    assert.equal(title(), 'after');
  });
});
