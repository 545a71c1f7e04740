import { existsSync } from 'node:fs';
import { chromium } from 'playwright-core';
import which from 'which';
import type { Sandbox } from '../../../support/sandbox';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome'];
const MAC_CHROME = '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome';

export function launchBrowser(sandbox: Sandbox) {
  const onPath = NAMES.map((name) => which.sync(name, { nothrow: true }));
  const executablePath = [...onPath, MAC_CHROME].find((path) => path && existsSync(path));
  if (!executablePath) throw new Error(`Chromium is missing: put one of ${NAMES.join(', ')} on PATH.`);
  return chromium.launch({
    executablePath,
    env: { PATH: sandbox.env.PATH, HOME: sandbox.home, LANG: sandbox.env.LANG },
    args: ['--disable-gpu', '--disable-quic'],
  });
}
