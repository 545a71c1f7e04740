// How long the review of 200 changed files takes to open, from the click to the first changed line on screen.
import { sessionChanges } from '../../../src/review/changes';
import { openChat } from '../../e2e/editor/support/chat';
import { startEditor } from '../../e2e/editor/support/editor';
import { createUndoProject, numbered } from '../../undo/stand-in';
import { median } from './times';

const FILES = 200;
const RUNS = 5;

const files = Object.fromEntries(
  Array.from({ length: FILES }, (_, at) => [`src/${at}.txt`, `${at}\n${numbered(300)}`]),
);
const project = createUndoProject({ files });
await project.turn('First', 'sed -i "s/^line 5$/changed/" src/*.txt');
project.shell('sed -i "s/^line 100$/by hand/" src/*.txt');
const { sessionId } = await project.turn('Second', 'sed -i "s/^line 200$/changed too/" src/*.txt');

const rows = { 'Working out the changes': [], 'Click to the first changed line': [] };
for (let run = 0; run < RUNS; run++) {
  const start = performance.now();
  await sessionChanges(project.checkout, sessionId);
  rows['Working out the changes'].push(performance.now() - start);
}

const editor = await startEditor(project);
try {
  const { page } = editor;
  await openChat(editor);
  for (let run = 0; run < RUNS; run++) {
    await page.waitForTimeout(3000);
    await page
      .locator('.part.sidebar :is(.title, .pane-header)')
      .filter({ hasText: 'PromptPilot' })
      .locator('visible=true')
      .last()
      .hover();
    await page.getByRole('button', { name: /Review Changes$/ }).hover();
    const start = performance.now();
    await page.mouse.down();
    await page.mouse.up();
    await page.waitForFunction(() => document.querySelector('.multiDiffEntry .line-insert'));
    const time = performance.now() - start;
    rows['Click to the first changed line'].push(time);
    await page.getByRole('tab', { name: `Review Changes (${FILES} files)` }).waitFor();
    await editor.palette('View: Close All Editors');
  }
} finally {
  await editor.close();
  project.remove();
}
for (const [name, times] of Object.entries(rows)) {
  console.log(`${name}: median ${median(times).toFixed(0)} ms (${times.map(Math.round).join(', ')})`);
}
