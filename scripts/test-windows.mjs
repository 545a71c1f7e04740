// Runs test/e2e/windows on Windows' own Node: directly on Windows, and under Wine on Linux. Arguments go to mocha.
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { build } from 'esbuild';
import { execa } from 'execa';
import which from 'which';
import { CACHE, installFromConda } from './conda.mjs';

const OUT = resolve('out', 'windows');
const MOCHA = [
  'node_modules/mocha/bin/mocha.js',
  '--no-config',
  '--timeout=60000',
  '--no-color',
  '--exit',
  'out/windows/*.test.js',
];

/** tsx needs an esbuild program for Windows, so the tests are compiled here. They run the package as npm packs it. */
async function prepare() {
  rmSync(OUT, { recursive: true, force: true });
  mkdirSync(OUT, { recursive: true });
  const options = { bundle: true, platform: 'node', format: 'esm', packages: 'external', outdir: OUT };
  await build({ ...options, entryPoints: ['test/e2e/windows/*.ts'] });
  const { stdout } = await execa('npm', ['pack', '--silent', '--ignore-scripts', '--pack-destination', OUT]);
  await execa('tar', ['-xzf', stdout.split('\n').at(-1)], { cwd: OUT });
}

function windowsNode() {
  const folder = process.env.PROMPTPILOT_WINDOWS_NODE ?? join(CACHE, 'windows-node');
  const node = join(folder, 'node.exe');
  if (!existsSync(node)) installFromConda(folder, 'nodejs=20', '--platform', 'win-64', '--no-deps');
  return existsSync(node) ? node : null;
}

/** In a Wine of its own, which sees none of this machine's variables. Returns mocha's exit code. */
async function underWine(node, args) {
  const home = mkdtempSync(join(tmpdir(), 'promptpilot-wine-'));
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    LANG: 'C.UTF-8',
    WINEPREFIX: join(home, 'prefix'),
    WINEDEBUG: '-all',
    // Otherwise Wine offers to download a .NET runtime and a browser.
    WINEDLLOVERRIDES: 'mscoree,mshtml,winemenubuilder.exe=',
  };
  const run = (program, ...rest) => execa(program, rest, { env, extendEnv: false, stdio: 'ignore' });
  const onDriveZ = (path) => `"Z:${path.replaceAll('/', '\\')}"`;
  const report = join(OUT, 'report.txt');
  // Node cannot use the standard streams that it inherits from Linux.
  const command = [onDriveZ(node), ...args.map((arg) => `"${arg}"`), `<nul >${onDriveZ(report)} 2>&1`].join(' ');
  writeFileSync(join(OUT, 'run.cmd'), `@${command}\r\n@exit %errorlevel%\r\n`);
  try {
    console.log('Running the Windows tests under Wine…');
    await run('wine', 'wineboot', '--init');
    await run('wine', 'winecfg', '-v', 'win10');
    const { failed } = await run('wine', 'cmd', '/c', 'out\\windows\\run.cmd').catch((error) => error);
    console.log(readFileSync(report, 'utf8'));
    return failed ? 1 : 0;
  } finally {
    await run('wineserver', '--kill').catch(() => {});
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  }
}

const args = [...MOCHA, '--fail-zero', ...process.argv.slice(2)];
await prepare();
if (process.platform === 'win32') {
  process.exitCode = (await execa(process.execPath, args, { stdio: 'inherit', reject: false })).exitCode ?? 1;
} else {
  const node = which.sync('wine', { nothrow: true }) && windowsNode();
  if (!node) console.error("These tests need Wine (Debian's wine and wine64) and micromamba on PATH.");
  process.exitCode = node ? await underWine(node, args) : 1;
}
