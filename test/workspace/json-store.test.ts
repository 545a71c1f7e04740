import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  chmodSync,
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
import { jsonStore } from '../../src/workspace/json-store';

const schema = z.object({ v: z.literal(1), items: z.array(z.string()) });
const add = (item) => (value) => ({ ...value, items: [...value.items, item] });
const NOBODY = 65534;

describe('jsonStore', () => {
  let root, folder, path, store, warnings;
  beforeEach(() => {
    root = mkdtempSync(join(tmpdir(), 'store é '));
    folder = join(root, 'state');
    path = join(folder, 'value.json');
    warnings = [];
    store = jsonStore({ path, schema, empty: () => ({ v: 1, items: [] }), warn: (message) => warnings.push(message) });
  });
  afterEach(() => rmSync(root, { recursive: true, force: true }));

  /** Runs `script` in another process, with `store` on the same file. */
  function inProcess(script) {
    const source = `
      import * as z from 'zod';
      import { jsonStore } from ${JSON.stringify(new URL('../../src/workspace/json-store.ts', import.meta.url))};
      const store = jsonStore({ path: ${JSON.stringify(path)}, schema: z.any(), empty: () => ({ v: 1, items: [] }) });
      ${script}`;
    const options = { cwd: import.meta.dirname, env: { HOME: root }, stdio: 'inherit' };
    return once(spawn(process.execPath, ['--import', 'tsx', '--input-type=module', '--eval', source], options), 'exit');
  }

  it('creates nothing on a read, and an owner-only file on an update', async () => {
    assert.deepEqual(await store.read(), { v: 1, items: [] });
    assert.deepEqual(readdirSync(root), []);
    await store.update(add('a'));
    assert.deepEqual((await store.read()).items, ['a']);
    assert.deepEqual(
      [folder, path].map((each) => statSync(each).mode & 0o777),
      [0o700, 0o600],
    );
  });

  it('loses no update among several processes', async () => {
    const script = `await Promise.all(Array.from({ length: 15 }, (_, n) =>
      store.update((value) => ({ ...value, items: [...value.items, process.pid + ':' + n] }))));`;
    await Promise.all([inProcess(script), inProcess(script), inProcess(script)]);
    assert.equal(new Set((await store.read()).items).size, 45);
  });

  it('keeps the old value when a writer is killed, then clears its lock and its half-written file', async () => {
    await store.update(add('a'));
    const [, signal] = await inProcess(`
      import fs from 'node:fs';
      import { syncBuiltinESMExports } from 'node:module';
      fs.promises.rename = () => process.kill(process.pid, 'SIGKILL');
      syncBuiltinESMExports();
      await store.update(() => ({ v: 1, items: ['lost'] }));`);
    assert.equal(signal, 'SIGKILL');
    assert.equal(readdirSync(folder).length, 3);
    assert.deepEqual((await store.read()).items, ['a']);
    const minuteAgo = new Date(Date.now() - 60_000);
    utimesSync(`${path}.lock`, minuteAgo, minuteAgo);
    assert.deepEqual((await store.update(add('b'))).items, ['a', 'b']);
    assert.deepEqual(readdirSync(folder), ['value.json']);
  });

  for (const damaged of ['{"v":1,"items":["a', '', 'null', '{"v":1,"items":[3]}']) {
    it(`sets ${JSON.stringify(damaged)} aside and says where`, async () => {
      mkdirSync(folder);
      writeFileSync(path, damaged);
      assert.deepEqual((await store.read()).items, []);
      const [aside] = readdirSync(folder);
      await store.update(add('a'));
      assert.equal(readFileSync(join(folder, aside), 'utf8'), damaged);
      assert.equal(warnings.length, 1);
      assert.ok(warnings[0].includes('is damaged') && warnings[0].includes(aside));
    });
  }

  it('reads a file that an editor saved with a byte order mark', async () => {
    mkdirSync(folder);
    writeFileSync(path, '\uFEFF{"v":1,\r\n"items":["a"]}\r\n');
    assert.deepEqual((await store.read()).items, ['a']);
  });

  it('leaves a newer format alone', async () => {
    mkdirSync(folder);
    writeFileSync(path, '{"v":2}');
    assert.deepEqual((await store.read()).items, []);
    assert.match(warnings[0], /newer PromptPilot/);
    await assert.rejects(store.update(add('a')), /newer PromptPilot/);
    assert.deepEqual(readdirSync(folder), ['value.json']);
    assert.equal(readFileSync(path, 'utf8'), '{"v":2}');
  });

  it('stores nothing, and unlocks, when the change throws or gives an invalid value', async () => {
    await store.update(add('a'));
    await assert.rejects(
      store.update(() => assert.fail('list is full')),
      /^AssertionError.*list is full/,
    );
    await assert.rejects(store.update(add(3)));
    assert.deepEqual((await store.update(add('b'))).items, ['a', 'b']);
  });

  it('still reads in a read-only folder, and names the cause when it cannot save', async () => {
    await store.update(add('a'));
    chmodSync(root, 0o755);
    chmodSync(path, 0o444);
    chmodSync(folder, 0o555);
    // Permissions do not bind root.
    const isRoot = process.geteuid() === 0;
    if (isRoot) process.seteuid(NOBODY);
    try {
      await assert.rejects(store.update(add('b')), /Cannot save .*value\.json: EACCES/);
      assert.deepEqual((await store.read()).items, ['a']);
    } finally {
      if (isRoot) process.seteuid(0);
      chmodSync(folder, 0o700);
    }
  });
});
