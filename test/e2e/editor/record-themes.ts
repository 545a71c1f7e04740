// Records what the real editor gives a webview in each theme, for the tests of the views in plain Chromium.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { repositoryRoot } from '../../support/sandbox';
import { openChat } from './support/chat';
import { endJourney, startJourney } from './support/journey';
import { THEMES } from './support/workbench';

const FIXTURES = join(repositoryRoot, 'test/e2e/view/fixtures');

const journey = await startJourney();
try {
  const { frame } = await openChat(journey.editor);
  const defaults = await frame.locator('#_defaultStyles').textContent();
  const credit = "/* VS Code's default styles for a webview. Copyright (c) Microsoft Corporation, MIT licence. */";
  writeFileSync(join(FIXTURES, 'editor.css'), `${credit}\n${defaults.trim()}\n`);
  const themes = [];
  for (const theme of Object.keys(THEMES)) {
    await journey.editor.setTheme(theme);
    const style = await frame.locator('html').getAttribute('style');
    const classes = await frame.locator('body').getAttribute('class');
    themes.push(`"${theme}": ${JSON.stringify({ classes, style })}`);
  }
  writeFileSync(join(FIXTURES, 'themes.json'), `{\n${themes.join(',\n')}\n}\n`);
} finally {
  await endJourney(journey);
}
