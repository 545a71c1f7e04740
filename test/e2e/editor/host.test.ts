// Runs the suite in ./host inside the extension host: of desktop VS Code where it can be had, else of code-server.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { format } from 'node:util';
import { downloadAndUnzipVSCode, runTests } from '@vscode/test-electron';
import { build } from 'esbuild';
import { sharedBrowser } from '../../support/browser';
import { createSandbox, repositoryRoot, type Sandbox } from '../../support/sandbox';
import { startServer } from './support/server';

const suite = join(repositoryRoot, 'out', 'host-suite.cjs');
const modelProvider = join(import.meta.dirname, 'host', 'fixtures', 'model-provider');

async function desktopEditor() {
  if (process.platform === 'linux' && !process.env.DISPLAY) return null;
  try {
    return await downloadAndUnzipVSCode();
  } catch (error) {
    console.log(`Using code-server, because VS Code could not be downloaded: ${error.message}`);
    return null;
  }
}

function runOnDesktop(vscodeExecutablePath: string, sandbox: Sandbox) {
  const { DISPLAY, XAUTHORITY } = process.env;
  // The runner adds this process's environment, so each of its variables is unset by name.
  const unset = Object.fromEntries(Object.keys(process.env).map((name) => [name, undefined]));
  const profile = ['user-data-dir', 'extensions-dir'].map(
    (flag) => `--${flag}=${join(sandbox.root, flag.slice(0, 4))}`,
  );
  return runTests({
    vscodeExecutablePath,
    extensionDevelopmentPath: [repositoryRoot, modelProvider],
    extensionTestsPath: suite,
    extensionTestsEnv: { ...unset, ...sandbox.env, DISPLAY, XAUTHORITY },
    launchArgs: [sandbox.project, ...profile, '--use-inmemory-secretstorage', '--force-disable-user-env'],
  });
}

async function runOnCodeServer(sandbox: Sandbox) {
  // In a browser only one extension can be under development, so the other is installed.
  const settings = { 'chat.disableAIFeatures': false };
  const [server, browser] = await Promise.all([
    startServer(sandbox, { install: false, settings, extensions: [modelProvider] }),
    sharedBrowser(),
  ]);
  const page = await browser.newPage();
  const host = `127.0.0.1:${server.port}`;
  try {
    let finish;
    const exitCode = new Promise((resolve) => (finish = resolve));
    await page.exposeFunction('codeAutomationLog', (_level, args) => {
      const line = format(...args);
      // The editor's own log comes this way too. Mocha's lines are indented.
      if (/^\s|^\w*Error/.test(line)) console.log(`    ${line}`);
    });
    await page.exposeFunction('codeAutomationExit', finish);
    const remote = (path: string) => `vscode-remote://${host}${path}`;
    const payload = [
      ['extensionDevelopmentPath', remote(repositoryRoot)],
      ['extensionTestsPath', remote(suite)],
    ];
    const [folder, json] = [sandbox.project, JSON.stringify(payload)].map(encodeURIComponent);
    await page.goto(`http://${host}/?folder=${folder}&payload=${json}`);
    return await exitCode;
  } finally {
    await server.stop();
    await page.close();
  }
}

describe('inside the extension host', () => {
  it('passes the suite', async () => {
    await build({
      entryPoints: [join(import.meta.dirname, 'host', 'run.ts')],
      outfile: suite,
      bundle: true,
      platform: 'node',
      mainFields: ['module', 'main'],
      external: ['vscode', 'mocha'],
    });
    const sandbox = createSandbox({ files: { 'notes.txt': 'Some notes\n' }, agents: ['claude'] });
    try {
      const desktop = await desktopEditor();
      assert.equal(await (desktop ? runOnDesktop(desktop, sandbox) : runOnCodeServer(sandbox)), 0);
    } finally {
      sandbox.remove();
    }
  }).timeout(600_000);
});
