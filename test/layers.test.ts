import assert from 'node:assert/strict';
import { layerFaults } from '../scripts/layers.mjs';

describe('the list of layers', () => {
  const refused = [
    ['src/text/a/b/c/d.ts', "import { x } from '../../../../workspace/git';"],
    ['src/agents/claude/hooks/a.ts', "import type {\n  X,\n} from '../../../session/session';"],
    ['src/session/a.ts', "const later = () => import('../turn/plan');"],
    ['src/session/a.ts', "export { x } from '../turn/plan';"],
    ['src/cli/a.ts', "import '../hook/main';"],
    ['src/turn/a.ts', "import * as vscode from 'vscode';"],
    ['src/misc/a.ts', ''],
    ['webview-ui/chat/a.tsx', "import { x } from '../../src/turn/plan';"],
  ];
  for (const [path, source] of refused) {
    it(`refuses ${JSON.stringify(source)} in ${path}`, () => assert.equal(layerFaults(path, source).length, 1));
  }

  it('allows imports that point down, and types and text in a webview', () => {
    assert.deepEqual(layerFaults('src/turn/a/b.ts', "import { x } from '../../text/clip';\nimport '../plan';"), []);
    const view = "import type { X } from '../../src/turn/plan';\nimport { clip } from '../../src/text/clip';";
    assert.deepEqual(layerFaults('webview-ui/chat/a.tsx', view), []);
  });
});
