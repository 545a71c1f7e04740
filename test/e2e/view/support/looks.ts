import assert from 'node:assert/strict';
import { join } from 'node:path';
import { repositoryRoot } from '../../../support/sandbox';
import { seriousAxeFindings } from './axe';
import { THEMES, type View } from './view';

/** Nothing overflows a narrow view, and axe finds nothing serious in any theme. Pictures go to out/screens. */
export async function assertLooksRight({ page, setTheme }: View, name: string, { width = 300, height = 1400 } = {}) {
  await page.setViewportSize({ width, height });
  const overflowing = await page
    .locator('main *')
    .evaluateAll((elements) =>
      elements
        .filter((element) => !element.closest('.clipped') && element.getBoundingClientRect().right > innerWidth)
        .map((element) => element.outerHTML),
    );
  assert.deepEqual(overflowing, []);
  for (const theme of Object.keys(THEMES)) {
    await setTheme(theme);
    await page.screenshot({ path: join(repositoryRoot, 'out', 'screens', `${name}-${theme}.png`) });
    assert.deepEqual(await seriousAxeFindings(page), [], theme);
  }
}
