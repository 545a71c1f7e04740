// Runs the main real-agent tests on the oldest supported releases, or on the newest. Further arguments go to mocha.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';

const BINARIES = 'test/e2e/agents/binaries';
/** The slowest first. */
const MAIN_TESTS = ['terminal', 'compression', 'prpt', 'headless', 'small-model', 'trust'];

const [, , releases, ...mochaArgs] = process.argv;
const folder = join(BINARIES, releases);
const run = execa({ stdio: 'inherit', preferLocal: true });

if (releases === 'newest') {
  const { dependencies } = JSON.parse(readFileSync(join(BINARIES, 'package.json'), 'utf8'));
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'package.json'), '{"private": true}\n');
  const latest = Object.keys(dependencies).map((name) => `${name}@latest`);
  await run('npm', ['install', '--no-audit', '--no-fund', '--no-package-lock', ...latest], { cwd: folder });
} else {
  await run(process.execPath, ['scripts/install-dependencies.mjs', folder]);
}
await run('npm', ['ls', '--loglevel=error'], { cwd: folder });

const files = MAIN_TESTS.map((name) => `test/e2e/agents/${name}.test.ts`);
const env = { PROMPTPILOT_TEST_AGENTS: releases };
process.exitCode =
  (await run('mocha', ['--parallel', '--jobs=4', ...files, ...mochaArgs], { env, reject: false })).exitCode ?? 1;
