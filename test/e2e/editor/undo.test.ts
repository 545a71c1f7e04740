import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readLooks } from '../../../src/turn/watch/looks';
import { storeOf } from '../../../src/workspace/snapshots/reference';
import { turnsOf } from '../../hook/support';
import { checkoutOf, holdListing } from '../../support/snapshots';
import { waitFor } from '../../support/wait';
import { button } from './support/chat';
import { useJourney } from './support/journey';

const RETRY = ['export const delay = 100;', '', 'export function retry() {', '  return delay;', '}', ''].join('\n');

const looksOf = (sandbox) => turnsOf(sandbox).flatMap((turn) => readLooks({ ...turn, ...checkoutOf(sandbox) }));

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

  /** Answers the question about the files that changed during the script. */
  async function agree({ but = null } = {}) {
    const question = journey.editor.page.locator('.quick-input-widget').filter({ hasText: 'Undo these too?' });
    if (but) await question.locator('.monaco-list-row').filter({ hasText: but }).getByRole('checkbox').last().click();
    await button(question, 'OK').click();
  }

  /** With a change of the user's before it, which no undo may touch. */
  function changeFourFiles() {
    journey.sandbox.write({ 'notes.md': 'Uncommitted\n' });
    return turn(
      'Add a limit of three attempts',
      'echo "export const attempts = 3;" >> src/retry.ts; echo Turn >> notes.md; rm old.txt; echo New > src/new.ts',
    );
  }

  it('goes ahead without a first snapshot that is late, and can still undo the turn', async () => {
    const letGitFinish = holdListing(journey.sandbox);
    journey.sandbox.write({ 'edit.sh': 'echo Entry > log.txt; echo Turn > notes.md' });
    const card = await journey.finish('Write a log entry', () => letGitFinish() ?? { shell: 'sh edit.sh' }, {
      text: 'Done.',
    });
    await button(card, 'Undo turn').dblclick();
    await agree({ but: 'log.txt' });
    await button(card, '2 files changed, 1 undone').waitFor();
    assert.deepEqual([read('notes.md'), read('log.txt')], ['Notes\n', 'Entry\n']);
  });

  it('keeps a line that is saved in the editor while a script rewrites that file', async () => {
    const { editor, sandbox } = journey;
    await editor.openFile('retry.ts');
    const running = turn(
      'Add a closing comment to src/retry.ts',
      'touch ../held; until [ -e ../go ]; do sleep 0.1; done; echo "// turn" >> src/retry.ts',
    );
    await waitFor('the script', () => existsSync(join(sandbox.root, 'held')));
    await editor.openFile('retry.ts');
    await editor.page.keyboard.insertText('// mine\n');
    await editor.palette('File: Save');
    await editor.page.locator('.tab.dirty').waitFor({ state: 'detached' });
    await waitFor('the copy of the save', () =>
      looksOf(sandbox).some(({ isUsers, when }) => isUsers && when === 'after'),
    );
    sandbox.write({ go: '' }, sandbox.root);
    await button(await running, 'Undo src/retry.ts').click();
    await holds('src/retry.ts', `// mine\n${RETRY}`);
  });

  it('rewinds to a turn, puts its prompt in the box, and sends the next one without it', async () => {
    const { model } = journey;
    await journey.finish('Explain src/retry.ts', { text: 'It waits.' });
    const wrong = await turn('Follow the wrong idea in notes.md', 'echo Wrong > notes.md');
    await button(wrong, 'Edit and retry from here').click();
    await agree();
    await holds('notes.md', 'Notes\n');
    await waitFor(
      'the prompt in the box',
      async () => (await journey.chat.box.inputValue()) === 'Follow the wrong idea in notes.md',
    );
    await wrong.getByText('Rewound: Follow the wrong idea').waitFor();
    await journey.finish('Follow a better idea in notes.md', { text: 'Better.' });
    assert.match(model.requests.at(-1).raw, /Explain src\/retry\.ts.*It waits\./s);
    assert.doesNotMatch(model.requests.at(-1).raw, /wrong idea/);
    await journey.reload();
    await button(journey.chat.frame, 'Bring back').click();
    await holds('notes.md', 'Wrong\n');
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
    await agree();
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
    await agree();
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
    await agree();
    await button(first, '4 files changed, all undone').waitFor();
    await toast('Undid 4 files').waitFor();
    journey.sandbox.lose(storeOf(checkoutOf(journey.sandbox)));
    await button(first, 'Redo').click();
    await first.getByText('The snapshot of this turn has expired').waitFor();
    // The editor shows no toast for the fourth message within 800 ms, and a fast machine gets here that soon.
    await journey.editor.palette('Notifications: Show Notifications');
    await journey.editor.page.locator('.notifications-center').getByText('its snapshot has expired').waitFor();
    assert.equal(await button(first, 'Redo').count(), 0);
  });
});
