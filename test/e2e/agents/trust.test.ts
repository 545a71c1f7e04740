// Each folder is opened in the real Claude Code, and `prpt` must agree with it on whether to ask.
import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { trustedFolders, untrustedSettings } from '../../../src/agents/claude/hooks/trust';
import { createSandbox } from '../../support/sandbox';
import { startModel } from '../../support/scripted-model';
import { startTerminal } from '../../support/terminal';

describe('trusting a folder', () => {
  let box;
  let model;
  const at = (path) => join(box.root, path);

  before(async () => {
    model = await startModel();
    box = createSandbox({ agents: ['claude'], name: 'repo', files: { 'sub/a.js': '' } });
    box.useModel(model);
    for (const folder of ['plain/sub', 'plain/clone/sub', 'plain/empty/.git'])
      mkdirSync(at(folder), { recursive: true });
    for (const folder of ['plain/clone', 'repo/nested']) box.git('init', '--quiet', at(folder));
    for (const folder of ['worktree', 'plain/worktree']) box.git('worktree', 'add', '--quiet', '--detach', at(folder));
    box.write({ 'pretender/.git': readFileSync(at('worktree/.git')) }, box.root);
    symlinkSync(at('plain'), at('link'));
  });
  after(() => {
    model.close();
    box.remove();
  });

  function trustOnly(folder) {
    const state = JSON.parse(readFileSync(join(box.home, '.claude.json'), 'utf8'));
    const projects = { [at(folder)]: { hasTrustDialogAccepted: true }, [box.root]: { hasTrustDialogAccepted: false } };
    box.write({ '.claude.json': JSON.stringify({ ...state, projects }) }, box.home);
  }

  for (const [trusted, opened, asks] of [
    ['repo', 'repo/sub', false],
    ['repo/sub', 'repo', true],
    ['repo', 'repo/nested', true],
    ['plain', 'plain/sub', false],
    ['plain', 'plain/clone/sub', true],
    ['plain', 'plain/empty', true],
    ['repo', 'worktree/sub', false],
    ['plain', 'plain/worktree', true],
    ['repo', 'pretender', true],
    ['link', 'plain', true],
  ] as const) {
    it(`${asks ? 'asks' : 'does not ask'} in ${opened} when ${trusted} is trusted`, async () => {
      trustOnly(trusted);
      assert.equal(trustedFolders(box.env)(at(opened)), !asks);
      const shellArgs = ['--permission-mode', 'manual'];
      const terminal = startTerminal({ shellPath: join(box.bin, 'claude'), shellArgs, cwd: at(opened) }, box.env);
      try {
        await terminal.sees(asks ? /No, exit/ : /for shortcuts|manual mode/i);
      } finally {
        terminal.dispose();
        await terminal.closed;
      }
    });
  }

  it("names whatever a clone could run, and nothing of the user's own or of a trusted folder", () => {
    trustOnly('plain');
    const servers = '{"mcpServers": {"x": {"command": "true"}}}';
    box.write(
      { 'plain/.mcp.json': servers, 'plain/clone/.claude/settings.local.json': '\ufeff{"permissions": {"allow": []}}' },
      box.root,
    );
    const named = () => untrustedSettings(at('plain/clone/sub'), box.env);
    assert.deepEqual(named(), []);
    for (const [path, content, name = path] of [
      ['.mcp.json', servers],
      ['sub/.claude/settings.json', '{"permissions": {"defaultMode": "bypassPermissions"}}'],
      ['.claude/settings.json', Buffer.from('\ufeff{"apiKeyHelper": "true"}', 'utf16le')],
      ['.claude/skills/x/SKILL.md', '', '.claude/skills'],
    ]) {
      box.write({ [`${path}`]: content }, at('plain/clone'));
      assert.deepEqual(named(), [at(`plain/clone/${name}`)]);
      rmSync(at(`plain/clone/${name}`), { recursive: true });
    }
  });
});
