// What a person does in one editor window.
import type { Frame, Page } from 'playwright-core';
import { answerDialog, leaveDialog, waitFor } from '../../../support/wait';

export const THEMES = {
  light: { name: 'Light Modern', className: 'vs' },
  dark: { name: 'Dark Modern', className: 'vs-dark' },
  'high-contrast': { name: 'Dark High Contrast', className: 'hc-black' },
  'high-contrast-light': { name: 'Light High Contrast', className: 'hc-light' },
};

export type Workbench = ReturnType<typeof workbenchOn>;

export function workbenchOn(page: Page) {
  const quickInput = page.locator('.quick-input-box input');
  const webviewFrames = () => page.frames().filter((frame) => frame.url().includes('/pre/fake.html'));
  const ready = () => page.locator('.monaco-workbench .part.activitybar .action-item').first().waitFor();

  /** Chooses from the quick pick that is open, by the item's whole label. */
  async function pick(label: string) {
    await quickInput.fill(label);
    await page.locator('.quick-input-list .label-name').getByText(label, { exact: true }).first().click();
  }

  /** Types in Session History and presses Enter, without waiting for the search. */
  async function pickSession(search: string) {
    await page.locator('.quick-input-title', { hasText: 'Session History' }).waitFor();
    await quickInput.fill(search);
    await quickInput.press('Enter');
  }

  /** Runs a command by its whole title, such as "PromptPilot: Show Telemetry". */
  async function palette(title: string) {
    const row = page.locator('.quick-input-list .label-name').getByText(title, { exact: true }).first();
    // F1 is lost while a webview loads, and an open palette does not list commands that were registered after it.
    await waitFor(`"${title}" in the palette`, async () => {
      await page.keyboard.press('F1');
      const typed = await succeeds(quickInput.fill(`>${title}`, { timeout: 2000 }));
      if (!typed) return false;
      if (await succeeds(row.waitFor({ timeout: 4000 }))) return true;
      await quickInput.press('Escape');
    });
    await row.click();
  }

  /** The webview that holds `selector`. Hiding a view or reloading makes a new frame, so ask again after those. */
  function webview(selector: string): Promise<Frame> {
    const holds = (frame: Frame) =>
      frame
        .locator(selector)
        .count()
        .catch(() => 0);
    return waitFor(
      `a webview with ${selector}`,
      async () => {
        for (const frame of webviewFrames()) if (await holds(frame)) return frame;
      },
      90_000,
    );
  }

  /** Shows an activity-bar container, such as "PromptPilot" or "Explorer". */
  async function showView(title: string) {
    const item = page.locator(`.activitybar .action-item:has(a[aria-label^="${title}"])`);
    const selected = item.and(page.locator('[aria-selected=true]'));
    // A click hides the view if a reload has restored it just before.
    await waitFor(`the ${title} view`, async () => {
      if ((await selected.count()) === 0) await item.click();
      return succeeds(selected.waitFor({ timeout: 4000 }));
    });
  }

  async function setTheme(kind: keyof typeof THEMES) {
    await palette('Preferences: Color Theme');
    await page.getByPlaceholder(/Select Color Theme/).waitFor();
    await pick(THEMES[kind].name);
    await page.locator(`.monaco-workbench.${THEMES[kind].className}`).waitFor();
    for (const frame of webviewFrames()) await frame.locator(`body[data-vscode-theme-kind=vscode-${kind}]`).waitFor();
  }

  async function reload() {
    await Promise.all([page.waitForEvent('load'), palette('Developer: Reload Window')]);
    await ready();
  }

  /** VS Code in a browser often misses the folders of a workspace file that is new to it. A reload brings them. */
  async function loadFolders() {
    const row = page.locator('.explorer-folders-view').getByRole('treeitem').first();
    await waitFor(
      'a folder in the Explorer',
      async () => {
        await showView('Explorer');
        if (await succeeds(row.waitFor({ timeout: 10_000 }))) return true;
        await reload();
      },
      90_000,
    );
  }

  async function openFile(name: string) {
    // An open list does not find a file that was written just before.
    await waitFor(`${name} in the list`, async () => {
      await palette('Go to File...');
      await quickInput.fill(name);
      const row = page.locator('.quick-input-list .label-name').getByText(name, { exact: true }).first();
      if (await succeeds(row.waitFor({ timeout: 10_000 }))) return true;
      await quickInput.press('Escape');
    });
    await pick(name);
    await page.locator(`.monaco-editor.focused[data-uri$="${name}"]`).waitFor();
  }

  /** The visible rows of the active terminal. */
  async function terminalText() {
    const rows = await page.locator('.terminal-wrapper.active .xterm-rows > div').allTextContents();
    return rows.join('\n').replaceAll('\u00a0', ' ');
  }

  const terminalShows = (pattern: RegExp) =>
    waitFor(`${pattern} in the terminal`, async () => pattern.test(await terminalText()));

  const terminalInput = page.locator('.terminal-wrapper.active .xterm-helper-textarea');
  const pressInTerminal = (key: string) => terminalInput.press(key);

  /** The command returns before the focus has moved, and the first keys would go to the editor. */
  async function typeInTerminal(text: string) {
    await palette('Terminal: Focus on Terminal View');
    await terminalInput.and(page.locator(':focus')).waitFor({ state: 'attached' });
    await terminalInput.pressSequentially(text, { delay: 30 });
  }

  async function setSidebarWidth(width: number) {
    const { x, y, width: current } = await page.locator('.part.sidebar').boundingBox();
    await page.mouse.move(x + current, y + 15);
    await page.mouse.down();
    await page.mouse.move(x + width, y + 15, { steps: 3 });
    await page.mouse.up();
  }

  return {
    page,
    ready,
    palette,
    pick,
    pickSession,
    webview,
    showView,
    setTheme,
    reload,
    loadFolders,
    openFile,
    terminalText,
    terminalShows,
    pressInTerminal,
    typeInTerminal,
    answerInTerminal: (dialog: RegExp, key: string) => answerDialog(dialog, terminalText, () => pressInTerminal(key)),
    leaveDialogInTerminal: () =>
      leaveDialog(
        terminalText,
        () => pressInTerminal('ArrowDown'),
        () => pressInTerminal('Escape'),
      ),
    setSidebarWidth,
    clipboard: () => page.evaluate(() => navigator.clipboard.readText()),
  };
}

const succeeds = (step: Promise<unknown>) =>
  step.then(
    () => true,
    () => false,
  );
