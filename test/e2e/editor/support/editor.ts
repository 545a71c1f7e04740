import type { Page } from 'playwright-core';
import { closeBrowser, sharedBrowser } from '../../../support/browser';
import type { Sandbox } from '../../../support/sandbox';
import { atSteadyAddress } from './address';
import { type ServerOptions, startServer } from './server';
import { workbenchOn } from './workbench';

export type Editor = Awaited<ReturnType<typeof startEditor>>;

interface EditorOptions extends ServerOptions {
  viewport?: { width: number; height: number };
  /** Leaves the browser open for the next editor, which then starts in half the time. */
  keepsBrowser?: boolean;
}

/** Where the editor keeps workspace state, secrets and its layout. Only its own program stays cached. */
const STORAGE = 'cookies,indexeddb,local_storage,cache_storage';

/**
 * VS Code with the packaged extension, showing the sandbox's project. A process has one at a time.
 * Call `sandbox.useModel` first, `close` last.
 */
export async function startEditor(sandbox: Sandbox, { viewport, keepsBrowser, ...options }: EditorOptions = {}) {
  const [server, browser] = await Promise.all([startServer(sandbox, options), sharedBrowser()]);
  const origin = await atSteadyAddress(server.port);
  const pages: Page[] = [];

  /** Another window: `{ folder }`, `{ workspace }`, or `{ ew: 'true' }` for an empty one. */
  async function openWindow(query: Record<string, string>) {
    const page = await browser.newPage();
    if (pages.push(page) === 1) {
      const devTools = await browser.newCDPSession(page);
      await devTools.send('Storage.clearDataForOrigin', { origin, storageTypes: STORAGE });
    }
    if (viewport) await page.setViewportSize(viewport);
    const window = workbenchOn(page);
    // The editor does not read "+" as a space.
    await page.goto(`${origin}/?${new URLSearchParams(query).toString().replaceAll('+', '%20')}`);
    await page.evaluate(() => navigator.clipboard.writeText(''));
    await window.ready();
    if (query.workspace) await window.loadFolders();
    return window;
  }

  async function close() {
    await server.stop();
    await Promise.all(pages.map((page) => page.close()));
    if (!keepsBrowser) await closeBrowser();
  }

  try {
    return { ...(await openWindow({ folder: sandbox.project })), server, pages, openWindow, close };
  } catch (error) {
    await close();
    throw error;
  }
}
