import assert from 'node:assert/strict';
import { chmodSync, mkdirSync, symlinkSync } from 'node:fs';
import { delimiter, dirname, join, relative } from 'node:path';
import { missingAgentMessage } from '../../src/agents/choice';
import { findAgents } from '../../src/agents/installed';
import { takesOption, tooOldMessage, updateAdvice } from '../../src/agents/versions';
import { stateFolder } from '../../src/workspace/state-folder';
import { createSandbox } from '../support/sandbox';

describe('an installed agent', () => {
  let box;
  let env;
  beforeEach(() => {
    box = createSandbox({ git: false });
    env = { ...box.env, PATH: box.bin };
  });
  afterEach(() => box.remove());

  function install(path, prints = '') {
    box.write({ [path]: `#!/bin/sh\necho '${prints}'\n` }, box.home);
    chmodSync(join(box.home, path), 0o755);
    return join(box.home, path);
  }
  const found = async () => (await findAgents(env)).map(({ executable }) => executable);
  const choose = (settings) => box.write({ '.promptpilot/settings.json': JSON.stringify(settings) }, box.home);
  const agentAt = (executable, id = 'codex') => ({ id, name: id === 'codex' ? 'Codex' : 'Claude Code', executable });

  it('is found only in the absolute folders on PATH, Claude Code first', async () => {
    const programs = [install('tools/claude'), install('tools/codex')];
    env.PATH = ['', '.', relative('.', dirname(programs[0]))].join(delimiter);
    assert.deepEqual(await found(), []);
    env.PATH = dirname(programs[0]);
    assert.deepEqual(await findAgents(env), [agentAt(programs[0], 'claude'), agentAt(programs[1])]);
  });

  it('is taken from PATH, else an install folder, else the newest extension that was not removed', async () => {
    const inExtension = (editor, version) =>
      install(`${editor}/extensions/anthropic.claude-code-${version}-linux-x64/resources/native-binary/claude`);
    inExtension('.vscode', '2.1.99');
    inExtension('.vscode', '2.1.400');
    box.write({ '.vscode/extensions/.obsolete': '{"anthropic.claude-code-2.1.400-linux-x64":true}' }, box.home);
    install('.vscode/extensions/anthropic.claude-code-helper-9.0.0/resources/native-binary/claude');
    const newest = inExtension('.cursor-server', '2.1.300');
    assert.deepEqual(await found(), [newest]);
    for (const path of ['.nvm/versions/node/v22.1.0/bin/claude', '.local/bin/claude', '../bin/claude']) {
      const better = install(path);
      assert.deepEqual(await found(), [better]);
    }
  });

  it("is found in Codex's extension, which may hold the programs of other systems too", async () => {
    const targets = ['linux', 'macos'].flatMap((system) => [`${system}-aarch64`, `${system}-x86_64`]);
    for (const target of targets) install(`.vscode/extensions/openai.chatgpt-26.1.0/bin/${target}/codex`);
    const expected = targets[(process.platform === 'darwin' ? 2 : 0) + (process.arch === 'arm64' ? 0 : 1)];
    assert.deepEqual(await found(), [join(box.home, `.vscode/extensions/openai.chatgpt-26.1.0/bin/${expected}/codex`)]);
  });

  it("is the one that the user's setting names, however the path was pasted", async () => {
    install('../bin/claude');
    const wanted = install('my tools/claude');
    for (const claudePath of [wanted, ` "${wanted}" `, '~/my tools/claude', `${dirname(wanted)}/`]) {
      choose({ claudePath });
      assert.deepEqual(await found(), [wanted], claudePath);
    }
  });

  it('is missing, with the setting as the cause, when that names no program or a relative one', async () => {
    install('../bin/claude');
    for (const claudePath of ['/no/such/claude', relative('.', install('tools/claude'))]) {
      choose({ claudePath });
      assert.deepEqual(await found(), []);
      assert.ok(missingAgentMessage(null, env).startsWith(`The setting claudePath is ${claudePath},`));
    }
  });

  it("is never chosen by a project's settings", async () => {
    const settings = JSON.stringify({ claudePath: install('tools/claude') });
    box.write({ 'settings.json': settings }, stateFolder(box.project, env));
    box.write({ '.promptpilot/settings.json': settings });
    assert.deepEqual(await found(), []);
  });

  it('gets one message while it is too old, and none after an update', async () => {
    const agent = agentAt(install('.bun/bin/codex', 'codex-cli 0.99.0'));
    assert.equal(
      await tooOldMessage(agent, env),
      'Codex 0.99.0 is older than 0.155.1, the oldest that PromptPilot supports. Run `bun add -g @openai/codex@latest`.',
    );
    for (const prints of ['codex-cli 0.155.1', 'codex-cli 1.0.0-alpha.1', 'no version']) {
      install('.bun/bin/codex', prints);
      assert.equal(await tooOldMessage(agent, env), null);
    }
  });

  it('takes the options that its help lists', async () => {
    const agent = agentAt(install('codex', '  -m, --model <MODEL>\n  --no-daemon-logs'));
    assert.equal(await takesOption(agent, '--model', env), true);
    assert.equal(await takesOption(agent, '--no-daemon', env), false);
  });

  for (const [id, path, advice] of [
    ['claude', '.local/share/claude/versions/2.1.1', 'claude update'],
    ['claude', 'brew/Caskroom/claude-code@latest/2.1.1/claude', 'brew upgrade claude-code@latest'],
    ['codex', 'brew/Cellar/node/22/lib/node_modules/@openai/codex/bin/codex.js', 'npm install -g @openai/codex@latest'],
    ['codex', 'Library/pnpm/global/5/node_modules/@openai/codex/bin/codex.js', 'pnpm add -g @openai/codex@latest'],
    ['codex', '.vscode/extensions/openai.chatgpt-26.1.0/bin/linux-x86_64/codex', 'Update the Codex extension'],
  ]) {
    it(`is updated with "${advice}" when it links to ${path}`, async () => {
      mkdirSync(join(box.home, 'links'));
      symlinkSync(install(path), join(box.home, 'links', id));
      assert.ok((await updateAdvice(agentAt(join(box.home, 'links', id), id))).includes(advice));
    });
  }
});
