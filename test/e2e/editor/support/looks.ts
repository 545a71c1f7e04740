import assert from 'node:assert/strict';
import { join } from 'node:path';
import { repositoryRoot } from '../../../support/sandbox';
import { waitFor } from '../../../support/wait';
import { seriousAxeFindings } from '../../view/support/axe';
import type { Journey } from './journey';
import { THEMES } from './workbench';

/** Nothing overflows a narrow view, and axe finds nothing serious in any theme. Pictures go to out/screens. */
export async function assertLooksRight({ editor, chat }: Journey, name: string, width = 300) {
  const before = editor.page.viewportSize();
  await editor.page.setViewportSize({ width: 1280, height: 1500 });
  await editor.setSidebarWidth(width);
  await waitFor('a narrow view', () => chat.frame.evaluate((most) => innerWidth <= most, width));
  const overflowing = await chat.frame
    .locator('main *')
    .evaluateAll((elements) =>
      elements
        .filter((element) => !element.closest('.clipped') && element.getBoundingClientRect().right > innerWidth)
        .map((element) => element.outerHTML),
    );
  assert.deepEqual(overflowing, []);
  for (const theme of Object.keys(THEMES)) {
    await editor.setTheme(theme);
    const path = join(repositoryRoot, 'out', 'screens', `${name}-${theme}.png`);
    await editor.page.screenshot({ path, clip: await editor.page.locator('.part.sidebar').boundingBox() });
    assert.deepEqual(await seriousAxeFindings(chat.frame), [], theme);
  }
  await editor.page.setViewportSize(before);
}
