import assert from 'node:assert/strict';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { writePrptStarter } from '../../../src/setup/prpt-starter';
import { createProfile, PACKAGE } from './set-up';

const OFFLINE = ['--normalizer', 'heuristic'];
const PROMPT = 'Fix "sum" in src\\a.js & echo %PATH% > owned.txt ^| 100% é漢\nand keep the second line';

describe('the packed prpt', () => {
  let box;
  beforeEach(() => {
    box = createProfile();
  });
  afterEach(() => box.remove());

  it('routes lines that end in CRLF, after a byte order mark', async () => {
    const input = '\ufeff{"prompt": "Fix auth."}\r\n{"prompt": "Rename sum to add in a.js"}\r\n';
    const { stdout, stderr, exitCode } = await box.prpt(['route', ...OFFLINE], { input });
    assert.equal(exitCode, 0, stderr);
    const routes = stdout.split('\n').map((line) => JSON.parse(line).route);
    assert.deepEqual([routes.length, routes[0]], [2, 'clarify']);
  });

  it("starts from the editor's prpt.cmd, and keeps its exit code", async () => {
    const folder = join(box.home, 'editor bin');
    await writePrptStarter(folder, { nodePath: process.execPath, script: join(PACKAGE, 'dist', 'prpt.cjs') });
    const start = (...args) => box.run(join(folder, 'prpt.cmd'), args);
    assert.match((await start('--version')).stdout, /^\d+\.\d+\.\d+$/);
    assert.equal((await start('--cwd', 'nowhere', 'hello')).exitCode, 2);
  });

  for (const agent of ['claude', 'codex']) {
    it(`gives ${agent} every character of a prompt through its .cmd shim, and remembers the turn`, async () => {
      const turn = (prompt) => box.prpt([...OFFLINE, '--auto', '--tool', agent, '--memory', 'bounded', prompt]);
      const { stdout, stderr, exitCode } = await turn(PROMPT);
      assert.deepEqual([exitCode, stdout], [0, 'Done.'], stderr);
      await turn('Add a test for the empty list in b.js');
      const [first, second] = box.calls();
      assert.ok(first.input.includes(PROMPT), first.input);
      assert.equal(first.cwd, box.project);
      assert.match(second.input, /Fix "sum"/);
      assert.equal(existsSync(join(box.project, 'owned.txt')), false);
    });
  }

  it("runs no program of the project's, though Windows looks in the current folder first", async () => {
    const planted = ['claude', 'node', 'git', 'cmd', 'taskkill'].map((name) => [`${name}.cmd`, '@echo x> ran.txt\r\n']);
    box.write(Object.fromEntries(planted));
    const { stdout, stderr } = await box.prpt([...OFFLINE, 'Rename sum to add in a.js']);
    assert.equal(existsSync(join(box.project, 'ran.txt')), false);
    assert.equal(stdout, 'Done.', stderr);
  });

  it('keeps one session under every spelling of the folder, in the profile whatever HOME says', async () => {
    await box.prpt([...OFFLINE, 'Never edit package.json'], { env: { ...box.env, HOME: box.root } });
    for (const cwd of [box.project.toLowerCase(), box.project.toUpperCase(), box.project.replaceAll('\\', '/')]) {
      assert.match((await box.prpt(['constraints', '--cwd', cwd])).stdout, /Never edit package\.json/, cwd);
    }
    assert.equal(readdirSync(join(box.home, '.promptpilot', 'workspaces')).length, 1);
  });

  it("reads Claude Code's trust from the profile, where paths have forward slashes", async () => {
    box.write({ '.mcp.json': '{"mcpServers": {}}' });
    const warns = async () => /not trusted/.test((await box.prpt([...OFFLINE, 'Rename sum to add in a.js'])).stderr);
    assert.equal(await warns(), true);
    const projects = { [box.project.replaceAll('\\', '/')]: { hasTrustDialogAccepted: true } };
    box.write({ '.claude.json': JSON.stringify({ projects }) }, box.home);
    assert.equal(await warns(), false);
  });
});
