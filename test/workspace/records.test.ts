import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as z from 'zod';
import { openRecords } from '../../src/workspace/records';

const List = z.object({ v: z.literal(3), items: z.array(z.string()) });
const LOCK_MODULE = JSON.stringify(join(import.meta.dirname, '../../src/workspace/lock.ts'));

describe('stored records', () => {
  let root, folder, path, records, warnings;
  beforeEach(() => {
    root = mkdtempSync(join(tmpdir(), 'store é '));
    folder = join(root, 'store');
    path = join(folder, 'list.json');
    warnings = [];
    records = openRecords(folder, { warn: (message) => warnings.push(message) });
  });
  afterEach(() => rmSync(root, { recursive: true }));

  const items = (from = records) => from.read('list.json', List)?.items ?? [];
  const add = (item, to = records) => to.locked(() => to.write('list.json', { v: 3, items: [...items(to), item] }));
  const plant = (text) => {
    mkdirSync(folder);
    writeFileSync(path, text);
  };
  const child = (code) =>
    spawn(process.execPath, [
      '--import',
      'tsx',
      '-e',
      `const { lock } = require(${LOCK_MODULE}); const fs = require('fs'); ${code}`,
      folder,
    ]);

  it('creates nothing on a read, and owner-only files on a write', async () => {
    assert.deepEqual([items(), records.list('none'), readdirSync(root)], [[], [], []]);
    await add('a');
    assert.deepEqual([statSync(folder).mode & 0o777, statSync(path).mode & 0o777], [0o700, 0o600]);
    assert.deepEqual(readdirSync(folder), ['list.json']);
  });

  it('lets one process write at a time', async () => {
    plant('0');
    const counting = `(async () => { for (let i = 0; i < 40; i++) {
      const free = await lock(process.argv[1] + '/lock');
      const count = Number(fs.readFileSync(process.argv[1] + '/list.json'));
      await new Promise(setImmediate);
      fs.writeFileSync(process.argv[1] + '/list.json', String(count + 1));
      free();
    } })()`;
    await Promise.all([1, 2, 3].map(() => once(child(counting), 'exit')));
    assert.equal(readFileSync(path, 'utf8'), '120');
  });

  it('takes over the lock of a killed process, also one dated in the future', async () => {
    const holder = child(
      `lock(process.argv[1] + '/lock').then(() => { console.log('held'); setInterval(() => {}, 1000); })`,
    );
    await once(holder.stdout, 'data');
    const future = new Date(Date.now() + 400 * 86_400_000);
    utimesSync(join(folder, 'lock'), future, future);
    const others = ['a', 'b', 'c'].map((item) => add(item, openRecords(folder, { warn() {} })));
    assert.deepEqual(items(), []);
    holder.kill('SIGKILL');
    await Promise.all(others);
    assert.deepEqual(items().sort(), ['a', 'b', 'c']);
  });

  for (const damaged of ['', '{"v":2,"items":["a"', '{"v":2,"items":[3]}', 'null']) {
    it(`reports ${JSON.stringify(damaged)} once, and keeps it when it is replaced`, async () => {
      plant(damaged);
      assert.deepEqual(items(), []);
      await add('b');
      const kept = readdirSync(folder).find((name) => name.includes('.damaged-'));
      assert.deepEqual([items(), readFileSync(join(folder, kept), 'utf8'), warnings.length], [['b'], damaged, 1]);
    });
  }

  it('reads a file that an editor saved with a byte order mark', () => {
    plant('\ufeff{"v":2,"items":["a"]}\r\n');
    assert.deepEqual(items(), ['a']);
  });

  it('reads format 2, and leaves its file until the record changes', async () => {
    plant('{"v":2,"items":["a"]}');
    assert.deepEqual([records.read('list.json', List), JSON.parse(readFileSync(path)).v], [{ v: 3, items: ['a'] }, 2]);
    await add('b');
    assert.deepEqual(JSON.parse(readFileSync(path)), { v: 3, items: ['a', 'b'] });
  });

  it('leaves a newer format alone', async () => {
    plant('{"v":4}');
    await assert.rejects(add('a'), /newer PromptPilot/);
    assert.deepEqual([readdirSync(folder), readFileSync(path, 'utf8')], [['list.json'], '{"v":4}']);
  });

  it('unlocks when the work throws', async () => {
    await assert.rejects(
      records.locked(async () => assert.fail('list is full')),
      /list is full/,
    );
    await add('a');
    assert.deepEqual(items(), ['a']);
  });

  it('names the cause when it cannot save, or on request keeps the record in memory until it can', async () => {
    writeFileSync(folder, '');
    await assert.rejects(add('a'), /Cannot save to .*EEXIST/);
    const patient = openRecords(folder, { warn: (message) => warnings.push(message), keepsUnsaved: true });
    await add('a', patient);
    assert.deepEqual([items(patient), warnings.length], [['a'], 1]);
    assert.match(patient.whyUnsaved(), /Cannot save/);
    rmSync(folder);
    await add('b', patient);
    assert.deepEqual([items(), patient.whyUnsaved()], [['a', 'b'], null]);
  });
});
