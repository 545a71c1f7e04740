// Installs the package as a user would. It needs the npm registry, so it is not part of `npm test`.
import assert from 'node:assert/strict';
import { mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { ALLOWED, OFFLINE } from '../../support/prpt';
import { createSandbox, repositoryRoot } from '../../support/sandbox';
import { startModel } from '../../support/scripted-model';

const SERVER = "console.log('INFO heartbeat ok\\n'.repeat(900) + 'ERROR disk full');";

const SOURCES = {
  async 'npm pack'(box) {
    await execa('npm', ['pack', '--pack-destination', box.root], { cwd: repositoryRoot });
    return join(
      box.root,
      readdirSync(box.root).find((name) => name.endsWith('.tgz')),
    );
  },
  'a git URL': async () => `git+${pathToFileURL(repositoryRoot)}`,
};

describe('installing prpt', function () {
  this.timeout(300_000);
  let box;
  let model;
  beforeEach(async () => {
    model = await startModel();
    box = createSandbox({ agents: ['claude'], files: { 'serve.js': SERVER } });
    box.useModel(model);
  });
  afterEach(() => {
    model.close();
    box.remove();
  });

  for (const [name, source] of Object.entries(SOURCES)) {
    it(`from ${name}: routes, installs a working hook and runs a turn`, async () => {
      const prefix = join(box.root, 'installed');
      mkdirSync(prefix);
      box.write({ 'package.json': '{}' }, prefix);
      await execa('npm', ['install', '--no-audit', await source(box)], { cwd: prefix });
      const installed = readdirSync(join(prefix, 'node_modules', 'promptpilot'));
      assert.deepEqual(installed.sort(), ['LICENSE', 'README.md', 'dist', 'package.json']);
      assert.ok(readdirSync(join(prefix, 'node_modules', 'promptpilot', 'dist')).includes('THIRD-PARTY-NOTICES.txt'));

      const options = { cwd: box.project, env: box.env, extendEnv: false, input: '{"prompt": "Fix auth."}' };
      const prpt = (...args) => execa(join(prefix, 'node_modules', '.bin', 'prpt'), args, options);
      assert.equal(JSON.parse((await prpt('route', ...OFFLINE)).stdout).route, 'clarify');
      await prpt('install-hook');
      model.script({ shell: 'node serve.js' });
      await prpt(...OFFLINE, ...ALLOWED.claude, 'Run the server and show its log');
      assert.match(model.requests[1].toolOutputs[0], /ERROR disk full/);
      assert.match(model.requests[1].toolOutputs[0], /PromptPilot shortened/);
    });
  }
});
