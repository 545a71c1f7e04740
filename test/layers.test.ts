import assert from 'node:assert/strict';
import { circlesIn } from '../scripts/circles.mjs';
import { agentFaults, importsOf, layerFaults } from '../scripts/layers.mjs';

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

  it("keeps an agent's id, variables and files to its own folder", () => {
    const sources = [
      "if (agent === 'codex') go();",
      'const sizes = { codex: 4 };',
      'env.CODEX_HOME',
      "import type { X } from '/codex/driver';",
    ];
    for (const [path, up] of [
      ['src/cli/a.ts', '../agents'],
      ['src/agents/a.ts', '.'],
      ['src/agents/claude/a.ts', '..'],
      ['src/agents/codex/a.ts', '..'],
    ]) {
      const counts = sources.map((source) => agentFaults(path, source.replace("'/", `'${up}/`), ['codex']).length);
      assert.deepEqual(counts, Array(4).fill(path.includes('codex') ? 0 : 1), path);
    }
    assert.deepEqual(agentFaults('src/cli/a.ts', "// As 'codex' does.", ['codex']), []);
  });

  it('finds a circle that a type closes, and none where two paths meet', () => {
    const graph = (sources) =>
      new Map(Object.entries(sources).map(([name, source]) => [name, importsOf(`${name}.ts`, source)]));
    const start = { a: "import './b';\nimport './c';", b: "import './c';" };
    assert.deepEqual(circlesIn(graph({ ...start, c: '' })), []);
    assert.deepEqual(circlesIn(graph({ ...start, c: "import type { A } from './a';" })), [['a', 'b', 'c', 'a']]);
  });

  it('allows imports that point down, and types and text in a webview', () => {
    assert.deepEqual(layerFaults('src/turn/a/b.ts', "import { x } from '../../text/clip';\nimport '../plan';"), []);
    const view = "import type { X } from '../../src/turn/plan';\nimport { clip } from '../../src/text/clip';";
    assert.deepEqual(layerFaults('webview-ui/chat/a.tsx', view), []);
  });
});
