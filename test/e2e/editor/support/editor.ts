import type { BrowserContextOptions } from 'playwright-core';
import type { Sandbox } from '../../../support/sandbox';
import { launchBrowser } from './browser';
import { type ServerOptions, startServer } from './server';
import { workbenchOn } from './workbench';

export type Editor = Awaited<ReturnType<typeof startEditor>>;
type EditorOptions = ServerOptions & { display?: BrowserContextOptions };

/** VS Code with the packaged extension, showing the sandbox's project. Call `sandbox.useModel` first, `close` last. */
export async function startEditor(sandbox: Sandbox, { display, ...options }: EditorOptions = {}) {
  const [server, browser] = await Promise.all([startServer(sandbox, options), launchBrowser(sandbox)]);
  const context = await browser.newContext({
    viewport: { width: 1280, height: 860 },
    permissions: ['clipboard-read', 'clipboard-write'],
    // Without a graphics card, a spinner takes a core.
    reducedMotion: 'reduce',
    ...display,
  });
  context.setDefaultTimeout(45_000);

  /** Another window: `{ folder }`, `{ workspace }`, or `{ ew: 'true' }` for an empty one. */
  async function openWindow(query: Record<string, string>) {
    const window = workbenchOn(await context.newPage());
    // The editor does not read "+" as a space.
    await window.page.goto(`http://${server.host}/?${new URLSearchParams(query).toString().replaceAll('+', '%20')}`);
    await window.ready();
    if (query.workspace) await window.loadFolders();
    return window;
  }

  async function close() {
    await server.stop();
    await browser.close();
  }

  try {
    return { ...(await openWindow({ folder: sandbox.project })), server, openWindow, close };
  } catch (error) {
    await close();
    throw error;
  }
}
