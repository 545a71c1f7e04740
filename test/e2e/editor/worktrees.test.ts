import assert from 'node:assert/strict';
import { existsSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { checkoutsOf } from '../../../src/workspace/checkouts';
import { waitFor } from '../../support/wait';
import { button, openChat, reaches } from './support/chat';
import { useJourney } from './support/journey';

describe('sessions in worktrees', () => {
  const journey = useJourney({
    files: { 'a.txt': 'start\n', 'b.txt': 'b\n', 'edit.sh': 'cat .name > a.txt\n', '.gitignore': '.name\n' },
    agents: ['claude', 'codex'],
    settings: {
      'promptpilot.normalizer': 'heuristic',
      'window.dialogStyle': 'custom',
      'files.autoSave': 'off',
      'promptpilot.claudeArgs': ['--permission-mode', 'manual', '--allowedTools', 'Bash,EnterWorktree'],
    },
  });
  const read = (path, folder = journey.sandbox.project) => readFileSync(join(folder, path), 'utf8');
  const click = (name) => button(journey.chat.frame, name).click();
  const row = (name) => button(journey.chat.frame.getByRole('navigation', { name: 'Sessions at work' }), name);
  const answer = (name) => journey.editor.page.getByRole('dialog').getByRole('button', { name, exact: true }).click();
  const says = (text) => journey.chat.frame.getByRole('article').getByText(text, { exact: true }).waitFor();

  /** Returns the folder of the worktree that `start` makes. */
  async function newWorktree(start) {
    const folders = () => checkoutsOf(journey.sandbox.project).map(({ folder }) => folder);
    const before = folders();
    await start();
    const folder = await waitFor('a worktree', () => folders().find((each) => !before.includes(each)));
    await journey.chat.turns.first().waitFor({ state: 'detached' });
    await button(journey.chat.frame, 'Merge').waitFor();
    return folder;
  }

  it('run both agents at once on one file; one is merged, the other meets the conflict, and nothing is lost', async () => {
    const { chat, editor, sandbox } = journey;
    async function startSigning(agent) {
      await chat.chooseAgent(agent);
      const folder = await newWorktree(() => editor.palette('PromptPilot: New Session in a Worktree'));
      sandbox.write({ '.name': `${agent}\n` }, folder);
      const sending = journey.sendHeld(`Sign a.txt as ${agent}`, { shell: 'sh edit.sh' });
      if (agent === 'codex') await editor.answerInTerminal(/Trust this folder/, 'Enter');
      return { folder, ...(await sending) };
    }
    const [claude, codex] = [await startSigning('claude'), await startSigning('codex')];
    sandbox.write({ 'b.txt': 'mine\n' });
    await row(/as claude running/).waitFor();
    await editor.page.getByText('Sign a.txt as codex · Codex').first().waitFor();
    codex.release();
    await reaches(codex.card, 'finished');
    claude.release();
    await row(/as claude finished 1 line added, 1 removed/).waitFor();
    assert.deepEqual(
      [sandbox.project, claude.folder, codex.folder].map((folder) => read('a.txt', folder)),
      ['start\n', 'claude\n', 'codex\n'],
    );

    const notification = editor.page.locator('.notification-list-item', {
      hasText: '“Sign a.txt as claude”: Claude Code has finished: not checked.',
    });
    await notification.getByRole('button', { name: 'Show' }).click();
    await reaches(claude.card, 'finished');
    await button(chat.frame, 'Merge').dblclick();
    await says('Merged');
    assert.deepEqual([read('a.txt'), existsSync(claude.folder)], ['claude\n', false]);
    await editor.palette('PromptPilot: Review Changes');
    const review = editor.page.getByRole('tab', { name: /^Review Changes \(1 file\)/ });
    await review.waitFor();

    await row(/as codex finished/).click();
    await review.waitFor({ state: 'detached' });
    await editor.palette('PromptPilot: Close Review');
    await click('Merge');
    await button(chat.frame, 'Ask the Agent').waitFor();
    await journey.reload();
    await button(journey.chat.frame.getByRole('list', { name: 'Files with conflicts' }), 'a.txt').click();
    const merging = editor.page.locator('.merge-editor');
    await merging.getByText('Your checkout', { exact: true }).waitFor();
    await merging.getByText('Accept This session').click();
    await merging.getByText('Accept Your checkout').click();
    await click('Merge');
    await says('Merged');
    assert.deepEqual([read('a.txt'), read('b.txt')], ['codex\nclaude\n', 'mine\n']);
    assert.equal(sandbox.git('branch'), '* main\n');
  });

  it('are offered beside a running turn, take uncommitted changes along, and are discarded and restored', async () => {
    const { chat, sandbox } = journey;
    sandbox.write({ 'b.txt': 'mine\n', '.name': 'copied\n' });
    const first = await journey.sendHeld('Explain a.txt');
    await chat.newSession();
    await chat.box.fill('Sign a.txt');
    const folder = await newWorktree(async () => {
      await button(chat.frame, 'New Session in a Worktree').dblclick();
      await answer('Copy Them');
    });
    await chat.boxHolds('Sign a.txt');
    await journey.finish('Sign a.txt', { shell: 'sh edit.sh' });
    first.release();
    assert.deepEqual([read('a.txt', folder), read('b.txt', folder), read('a.txt')], ['copied\n', 'mine\n', 'start\n']);

    await click('Discard');
    await journey.editor.page.getByRole('dialog').getByText('Changes to 1 file: a.txt').waitFor();
    await answer('Discard');
    await says('Discarded the worktree');
    assert.deepEqual([existsSync(folder), checkoutsOf(sandbox.project).length], [false, 1]);
    await click('Restore');
    await says('Restored the worktree');
    assert.equal(read('a.txt', folder), 'copied\n');
  });

  it('run a set-up command, and go on in a window of their own', async () => {
    const { editor, model } = journey;
    const folder = await newWorktree(() => editor.palette('PromptPilot: New Session in a Worktree'));
    await click('Set-up command');
    await editor.page.getByPlaceholder('npm ci').fill('echo set up > .name');
    await editor.page.keyboard.press('Enter');
    await says('The worktree is set up');

    const chat = await openChat(await editor.openWindow({ folder }));
    model.script({ shell: 'sh edit.sh' });
    await reaches(await chat.send('Sign a.txt'), 'finished');
    await button(chat.frame, 'Merge').click();
    await says('Merged');
    assert.equal(read('a.txt'), 'set up\n');
  });

  it('are followed when the agent enters one, and are not inherited by a new clone under the open window', async () => {
    const { chat, sandbox } = journey;
    const enter = { blocks: [{ type: 'tool_use', name: 'EnterWorktree', input: { name: 'side' } }] };
    const folder = join(sandbox.project, '.claude/worktrees/side');
    const edits = [{ shell: 'echo x > b.txt' }, { shell: 'echo x > a.txt' }];
    const card = await journey.finish('Sign a.txt in a worktree. Never edit b.txt.', enter, ...edits);
    assert.deepEqual([read('a.txt', folder), read('b.txt', folder)], ['x\n', 'b\n']);
    await button(card, 'Undo turn').click();
    await button(card, 'Redo').waitFor();
    assert.equal(sandbox.git('-C', folder, 'status', '--porcelain'), '');

    sandbox.git('clone', '--quiet', '.', join(sandbox.root, 'clone'));
    sandbox.lose(sandbox.project);
    renameSync(join(sandbox.root, 'clone'), sandbox.project);
    await chat.frame.getByRole('button', { name: 'Session: 0 turns · 0 constraints' }).waitFor();
  });

  it('notice hook entries that git clean took, and put them back with one click', async () => {
    const { chat, editor, sandbox } = journey;
    const isInstalled = () => existsSync(join(sandbox.project, '.claude/settings.local.json'));
    await editor.palette('PromptPilot: Install Hooks');
    await chat.frame.getByRole('article').first().waitFor();
    sandbox.git('clean', '-fdx');
    const notice = chat.frame.locator('.remark', { hasText: 'have gone from this project' });
    await button(notice, 'Install Hooks').click();
    await notice.waitFor({ state: 'detached' });
    assert.ok(isInstalled());
  });
});
