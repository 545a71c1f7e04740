import assert from 'node:assert/strict';
import { delimiter, join, relative } from 'node:path';
import { findAgents } from '../../../src/agents/installed';
import { createSandbox } from '../../support/sandbox';

describe('finding the agents', () => {
  it('looks only in the absolute folders on PATH', async () => {
    const box = createSandbox({ git: false, agents: ['codex', 'claude'] });
    try {
      assert.deepEqual(await findAgents(box.env), [
        { id: 'claude', name: 'Claude Code', executable: join(box.bin, 'claude') },
        { id: 'codex', name: 'Codex', executable: join(box.bin, 'codex') },
      ]);
      assert.deepEqual(await findAgents({ PATH: ['', '.', relative('.', box.bin)].join(delimiter) }), []);
      assert.deepEqual(await findAgents({}), []);
    } finally {
      box.remove();
    }
  });
});
