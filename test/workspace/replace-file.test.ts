import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { replaceFile } from '../../src/workspace/replace-file';
import { createSandbox } from '../support/sandbox';

describe('replaceFile', () => {
  let box, path;
  beforeEach(() => {
    box = createSandbox({ git: false, files: { 'kept.json': 'old' } });
    path = join(box.project, 'kept.json');
  });
  afterEach(() => box.remove());

  it('writes through a link, and keeps the mode', async () => {
    const link = join(box.home, 'link.json');
    symlinkSync(path, link);
    chmodSync(path, 0o664);
    await replaceFile(link, 'new');
    assert.deepEqual([readFileSync(path, 'utf8'), statSync(path).mode & 0o777], ['new', 0o664]);
    assert.ok(lstatSync(link).isSymbolicLink());
  });

  it('keeps the old file when there is room for only part of the new one', () => {
    const script = `
      import { replaceFile } from ${JSON.stringify(new URL('../../src/workspace/replace-file.ts', import.meta.url))};
      await replaceFile(process.argv[1], 'x'.repeat(5_000_000));`;
    const node = [process.execPath, '--import', 'tsx', '--input-type=module', '--eval', script, path];
    const options = { cwd: import.meta.dirname, env: box.env, encoding: 'utf8' };
    assert.match(spawnSync('sh', ['-c', 'ulimit -f 2000; exec "$@"', 'sh', ...node], options).stderr, /EFBIG/);
    assert.deepEqual([readFileSync(path, 'utf8'), readdirSync(box.project)], ['old', ['kept.json']]);
  });
});
