import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { storeOf } from '../../../src/workspace/snapshots/reference';
import { isFirstSnapshot } from '../../../src/workspace/snapshots/take';
import { checkoutOf, holdListing } from '../../support/snapshots';
import { waitFor } from '../../support/wait';
import { button } from './support/chat';
import { useJourney } from './support/journey';

const RETRY = ['export const delay = 100;', '', 'export function retry() {', '  return delay;', '}', ''].join('\n');

describe('undo, from the view', () => {
  const journey = useJourney({
    files: { 'src/retry.ts': RETRY, 'notes.md': 'Notes\n', 'old.txt': 'Old\n' },
    agents: ['claude'],
    settings: { 'promptpilot.normalizer': 'heuristic', 'window.dialogStyle': 'custom', 'files.autoSave': 'off' },
  });
  const at = (path) => join(journey.sandbox.project, path);
  const read = (path) => readFileSync(at(path), 'utf8');
  const holds = (path, text) => waitFor(`${path} to hold ${text}`, () => existsSync(at(path)) && read(path) === text);
  const toast = (text) => journey.editor.page.locator('.notification-toast').filter({ hasText: text });

  async function turn(prompt, script) {
    journey.sandbox.write({ 'edit.sh': script });
    return journey.finish(prompt, { shell: 'sh edit.sh' }, { text: 'Done.' });
  }

  /** With a change of the user's before it, which no undo may touch. */
  function changeFourFiles() {
    journey.sandbox.write({ 'notes.md': 'Uncommitted\n' });
    return turn(
      'Add a limit of three attempts',
      'echo "export const attempts = 3;" >> src/retry.ts; echo Turn >> notes.md; rm old.txt; echo New > src/new.ts',
    );
  }

  it('goes ahead without a first snapshot that is late, and says that the turn cannot be undone', async () => {
    const { sandbox } = journey;
    const letGitFinish = holdListing(sandbox);
    const card = await turn('Write a log entry', 'echo Entry > log.txt');
    await card.getByText('this turn cannot be undone: the snapshot of the project was not ready in time').waitFor();
    assert.equal(await button(card, 'Undo turn').count(), 0);
    letGitFinish();
    await waitFor('the first snapshot', () => !isFirstSnapshot(checkoutOf(sandbox)));
  });

  it('opens all of a turn in the multi-file diff, undoes one file, then the turn, and redoes each', async () => {
    const first = await changeFourFiles();
    await first.getByRole('img', { name: '0 lines added, 1 removed' }).waitFor();
    await button(first, '4 files changed').click();
    await journey.editor.page.locator('.multiDiffEditor').getByText('attempts').first().waitFor();

    await button(first, 'Undo notes.md').click();
    await holds('notes.md', 'Uncommitted\n');
    await button(first, '4 files changed, 1 undone').waitFor();
    await journey.editor.palette('PromptPilot: Undo Last Turn');
    await button(first, '4 files changed, all undone').waitFor();
    assert.deepEqual([read('src/retry.ts'), read('old.txt'), existsSync(at('src/new.ts'))], [RETRY, 'Old\n', false]);
    await button(toast('Undid 3 files'), 'Redo').click();
    await button(first, '4 files changed, 1 undone').waitFor();
    await button(first, 'Redo').click();
    await button(first, '4 files changed').waitFor();
    assert.deepEqual([read('notes.md'), existsSync(at('old.txt'))], ['Uncommitted\nTurn\n', false]);
  });

  it('keeps the text of an unsaved editor, and overwrites a clash only when the user insists', async () => {
    const { editor, sandbox } = journey;
    const { page, openFile } = editor;
    const first = await changeFourFiles();
    await openFile('retry.ts');
    await page.keyboard.insertText('// mine\n');
    await page.locator('.tab.dirty').waitFor();
    await button(first, 'Undo src/retry.ts').click();
    await button(page, 'Save and Undo').waitFor();
    await button(page, 'Save and Undo').click();
    await holds('src/retry.ts', `// mine\n${RETRY}`);
    await page.locator('.monaco-editor[data-uri$="retry.ts"]').getByText('attempts').waitFor({ state: 'detached' });

    const second = await turn(
      'Extend src/new.ts with a second line. Do not touch notes.md.',
      'echo More >> src/new.ts; echo Again >> notes.md',
    );
    assert.match(journey.model.requests.at(-1).raw, /The user undid [^\n]*three attempts[^\n]* made to src\/retry\.ts/);
    await button(second, 'Restore notes.md').waitFor();
    sandbox.write({ 'notes.md': 'Rewritten\n' });
    await button(first, 'Go back to before this turn').click();
    const refusal = toast('notes.md has later edits that clash');
    await button(refusal, 'Show Diff').click();
    await editor.page.locator('.monaco-diff-editor').getByText('Rewritten').first().waitFor();
    assert.deepEqual([read('notes.md'), existsSync(at('src/new.ts'))], ['Rewritten\n', false]);
    await button(refusal, 'Undo Anyway').click();
    await holds('notes.md', 'Uncommitted\n');
    await button(second, '2 files changed, all undone').waitFor();
    await button(first, '4 files changed, all undone').waitFor();
    await toast('Undid 1 file of 2 turns').waitFor();
    await button(second, 'Restore notes.md').waitFor({ state: 'detached' });
  });

  it('says so when the snapshot has gone', async () => {
    const first = await changeFourFiles();
    await button(first, 'Undo turn').click();
    await button(first, '4 files changed, all undone').waitFor();
    journey.sandbox.lose(storeOf(checkoutOf(journey.sandbox)));
    await button(first, 'Redo').click();
    await first.getByText('The snapshot of this turn has expired').waitFor();
    // The editor shows no toast for the fourth message within 800 ms, and a fast machine gets here that soon.
    await journey.editor.palette('Notifications: Show Notifications');
    await journey.editor.page.locator('.notifications-center').getByText('its snapshot has expired').waitFor();
    assert.equal(await button(first, 'Redo').count(), 0);
  });
});
