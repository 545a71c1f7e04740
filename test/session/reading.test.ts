import assert from 'node:assert/strict';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { storeFolder, turnsFolder } from '../../src/session/layout';
import { leaveFindings, takeFindings } from '../../src/session/reading';
import { createSandbox } from '../support/sandbox';

describe("the small model's findings on a typed prompt", () => {
  it('go to one call, also when its hook is repeated', () => {
    const box = createSandbox({ git: false });
    try {
      const turn = { stateFolder: box.home, sessionId: 'session', id: 'turn' };
      const findings = { brief: 'A brief', line: null };
      mkdirSync(join(storeFolder(box.home), turnsFolder('session')), { recursive: true });
      assert.equal(takeFindings(turn, 'early'), null);
      leaveFindings(turn, findings);
      const taken = ['first', 'second', 'first'].map((call) => takeFindings(turn, call));
      assert.deepEqual(taken, [findings, null, findings]);
    } finally {
      box.remove();
    }
  });
});
