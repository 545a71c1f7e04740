import assert from 'node:assert/strict';
import { listSessions } from '../../src/session/history';
import { sessionFile } from '../../src/session/layout';
import { emptySession } from '../../src/session/session';
import { createProject } from '../turn/project';

describe('a long history', () => {
  it('lets other work run while it is read', async () => {
    const project = createProject();
    try {
      for (let n = 0; n < 500; n++) {
        project.write({ [sessionFile(`s${n}`)]: JSON.stringify(emptySession(`s${n}`)) }, project.store.folder);
      }
      let hasRun = false;
      setImmediate(() => {
        hasRun = true;
      });
      assert.deepEqual([(await listSessions(project.store)).length, hasRun], [500, true]);
    } finally {
      project.remove();
    }
  });
});
