import assert from 'node:assert/strict';
import { surveyAhead, surveyRepository } from '../../src/routing/model/repository';
import { createSandbox } from '../support/sandbox';

describe('the survey that is made while the user types', () => {
  it('serves the next prompt alone, and only in its own folder', async () => {
    const box = createSandbox({ files: { 'sub/kept.ts': '' } });
    const changedIn = async (folder) => (await surveyRepository(folder, null, box.env)).changed;
    try {
      box.write({ 'a.ts': '' });
      await surveyAhead(box.project, box.env);
      box.write({ 'sub/b.ts': '' });
      assert.deepEqual(await changedIn(box.project), ['a.ts']);
      assert.deepEqual(await changedIn(box.project), ['a.ts', 'sub/b.ts']);
      await surveyAhead(box.project, box.env);
      assert.deepEqual(await changedIn(`${box.project}/sub`), ['b.ts']);
    } finally {
      box.remove();
    }
  });
});
