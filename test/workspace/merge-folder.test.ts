import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { mergeFolder } from '../../src/workspace/merge-folder';
import { createSandbox } from '../support/sandbox';

describe('mergeFolder', () => {
  let box;
  const merge = (files) => {
    box = createSandbox({ git: false, files });
    for (const _ of ['once', 'again']) mergeFolder(join(box.project, 'from'), join(box.project, 'to'));
  };
  const read = (...path) => readFileSync(join(box.project, ...path), 'utf8');
  afterEach(() => box.remove());

  it('moves a folder that has no counterpart', () => {
    merge({ 'from/a.json': 'a' });
    assert.deepEqual([readdirSync(box.project), read('to/a.json')], [['to'], 'a']);
  });

  it('joins logs once, and loses neither of two files with one name', () => {
    merge({
      ...{ 'from/log/day.jsonl': '1\n', 'from/log/other.jsonl': '3\n', 'from/settings.json': 'theirs' },
      ...{ 'to/log/day.jsonl': '2\n', 'to/settings.json': 'ours' },
    });
    assert.deepEqual([read('to/log/day.jsonl'), read('to/log/other.jsonl')], ['2\n1\n', '3\n']);
    const [kept] = readdirSync(box.project);
    assert.deepEqual(readdirSync(join(box.project, kept)), ['settings.json']);
    assert.deepEqual([read('to/settings.json'), read(kept, 'settings.json')], ['ours', 'theirs']);
  });
});
