// One of the built webviews in plain Chromium, with the page, policy, colours and API that the editor gives it.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { type WebviewName, webviewHtml } from '../../../../src/extension/webview-html';
import { sharedBrowser } from '../../../support/browser';
import { repositoryRoot } from '../../../support/sandbox';
import { waitFor } from '../../../support/wait';

const FIXTURES = join(import.meta.dirname, '..', 'fixtures');
/** Nothing listens here: the test answers each request. The name gives the page a clipboard. */
const ORIGIN = 'http://view.localhost';
const BACKGROUNDS = { chat: '--vscode-sideBar-background', telemetry: '--vscode-editor-background' };
const SIZES = { chat: { width: 300, height: 860 }, telemetry: { width: 930, height: 800 } };

export const THEMES = JSON.parse(readFileSync(join(FIXTURES, 'themes.json'), 'utf8'));
const EDITOR_STYLES = readFileSync(join(FIXTURES, 'editor.css'), 'utf8');

const EDITOR_API = `
  window.acquireVsCodeApi = () => ({
    postMessage: (message) => void window.toHost(message),
    getState: () => JSON.parse(sessionStorage.getItem('state')) ?? undefined,
    setState: (state) => sessionStorage.setItem('state', JSON.stringify(state)),
  });`;

export type View = Awaited<ReturnType<typeof openView>>;
let open: Page | undefined;

/**
 * Opens a view, and closes the one before. `host` gets each message of the view, and the function that posts to it.
 * An error in the page or in `host` fails the test.
 */
export async function openView(name: WebviewName, host: (message, post) => unknown) {
  await open?.close();
  const page = await (await sharedBrowser()).newPage();
  open = page;
  /** What the view has sent to the host, and the addresses outside our assets that it has asked for. */
  const [sent, fetched] = [[], []];
  let theme = 'dark';

  /** A draft may be saved just as the page closes or reloads, and the answer then has nowhere to go. */
  const post = (message: object) =>
    page
      .evaluate((data) => void window.dispatchEvent(new MessageEvent('message', { data })), message)
      .catch((error) => {
        if (!/has been closed|context was destroyed/.test(error.message)) throw error;
      });

  page.on('pageerror', (error) => queueMicrotask(() => fail(error)));
  await page.exposeFunction('toHost', (message) => {
    sent.push(message);
    return host(message, post);
  });
  await page.addInitScript(EDITOR_API);
  await page.route('**/*', (route) => {
    const { origin, pathname, href } = new URL(route.request().url());
    if (origin !== ORIGIN) {
      fetched.push(href);
      return route.abort();
    }
    if (pathname !== '/') return route.fulfill({ path: join(repositoryRoot, 'dist', 'webview', pathname) });
    return route.fulfill({ contentType: 'text/html', body: webviewHtml(name, ORIGIN, (file) => `/${file}`) });
  });

  async function setTheme(to: string) {
    theme = to;
    const backdrop = `background: var(${BACKGROUNDS[name]})`;
    await page.evaluate(
      ({ classes, style, backdrop, css }) => {
        const sheet = new CSSStyleSheet();
        sheet.replaceSync(css);
        document.adoptedStyleSheets = [sheet];
        document.documentElement.style.cssText = `${style}; ${backdrop}`;
        document.body.className = classes;
      },
      { ...THEMES[to], backdrop, css: EDITOR_STYLES },
    );
  }

  /** Hiding a view and showing it again does the same. */
  async function reload() {
    await page.goto(ORIGIN);
    await setTheme(theme);
    await page.locator('#root > *').first().waitFor();
  }

  const sentOf = (type: string) => sent.filter((message) => message.type === type);
  const taken = new Set();
  /** Waits for the next message of this type that no earlier call has returned. */
  async function next(type: string) {
    const message = await waitFor(`the view to send ${type}`, () => sentOf(type).find((each) => !taken.has(each)));
    taken.add(message);
    return message;
  }

  await page.setViewportSize(SIZES[name]);
  await reload();
  return { page, post, next, sentOf, fetched, setTheme, reload };
}

function fail(error: Error) {
  throw error;
}
