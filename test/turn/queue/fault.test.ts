import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { chooseUndo } from '../../../src/undo/choice';
import { carryOut } from '../../../src/undo/undo';
import { createDesk } from './windows';

describe('a turn that ends through a fault of ours', () => {
  let desk;
  beforeEach(async () => {
    desk = await createDesk();
  });
  afterEach(() => desk.remove());

  it('says so, has its changes and its receipt, and can be undone', async () => {
    const { project } = desk;
    project.write({ 'a.txt': 'old\n' });
    await (await desk.openWindow()).send('Change it');
    const run = await desk.run(1);
    const [path, at] = [join(project.project, 'a.txt'), Date.now()];
    project.write({ 'a.txt': 'new\n' });
    const edit = {
      kind: 'edit',
      id: 'edit',
      at,
      endedAt: Date.now(),
      path,
      diff: '@@ -1,1 +1,1 @@\n-old\n+new\n',
      hasFailed: false,
    };
    run.onEvent({ kind: 'step', steps: [edit] });
    project.transcribe(run.ids, 'Change it', null);
    run.breakDown(new Error('The terminal is gone.'));
    await desk.sees('Change it: failed');

    const [{ error, changes, receipt }] = desk.cards();
    assert.deepEqual([error, changes.files.map((file) => file.path)], ['The terminal is gone.', ['a.txt']]);
    assert.notDeepEqual(receipt, []);
    await carryOut(project.checkout, chooseUndo(project.checkout, {}), false);
    assert.deepEqual([readFileSync(path, 'utf8'), desk.errors], ['old\n', []]);
  });
});
