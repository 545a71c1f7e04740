import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import which from 'which';
import { createSandbox } from './sandbox';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome'];
const MAC_CHROME = '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome';

/** Chromium with a home of its own. Its profile is on disk, because only then does it keep compiled scripts. */
async function launchBrowser() {
  const onPath = NAMES.map((name) => which.sync(name, { nothrow: true }));
  const executablePath = [...onPath, MAC_CHROME].find((path) => path && existsSync(path));
  if (!executablePath) throw new Error(`Chromium is missing: put one of ${NAMES.join(', ')} on PATH.`);
  const { env, home, root, remove } = createSandbox({ git: false });
  const browser = await chromium.launchPersistentContext(join(root, 'profile'), {
    executablePath,
    env: { PATH: env.PATH, HOME: home, LANG: env.LANG },
    args: ['--disable-gpu', '--disable-quic'],
    viewport: { width: 1280, height: 860 },
    permissions: ['clipboard-read', 'clipboard-write'],
    // Without a graphics card, a spinner takes a core.
    reducedMotion: 'reduce',
  });
  browser.setDefaultTimeout(45_000);
  // This comes after Playwright's own listener, which ends the browser.
  process.once('exit', remove);
  return browser;
}

let shared: ReturnType<typeof launchBrowser>;

/** One for all the tests of a process. Mocha ends it with the process. */
export function sharedBrowser() {
  shared ??= launchBrowser();
  return shared;
}

export async function closeBrowser() {
  await (await shared)?.close();
  shared = undefined;
}
