import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, rmSync, statSync, watch } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { readLooks } from '../../../src/turn/watch/looks';
import { storeOf } from '../../../src/workspace/snapshots/reference';
import { install, turnsOf } from '../../hook/support';
import { ALLOWED, OFFLINE, PRPT, prpt, prptJson } from '../../support/prpt';
import { createSandbox } from '../../support/sandbox';
import { startModel } from '../../support/scripted-model';
import { checkoutOf, holdListing } from '../../support/snapshots';
import { startTerminal } from '../../support/terminal';
import { waitFor } from '../../support/wait';
import { count, withHooks } from './by-hand';
import { AGENTS, cleanUp, codexScript } from './set-up';

const LINES = Array.from({ length: 12 }, (_, index) => `\tline ${index + 1};\n`).join('');
/** The replies with which each agent's own edit tool changes the sixth line. */
const EDIT = {
  claude: (file_path) => [
    { blocks: [{ type: 'tool_use', name: 'Read', input: { file_path } }] },
    { blocks: [{ type: 'tool_use', name: 'Edit', input: { file_path, old_string: 'line 6', new_string: 'agent' } }] },
  ],
  codex: (path) => {
    const patch = `*** Begin Patch\n*** Update File: ${path}\n@@\n-\tline 6;\n+\tagent;\n*** End Patch`;
    return [codexScript(`apply_patch(${JSON.stringify(patch)})`)];
  },
};

describe('prpt undo with the real agents', () => {
  let box;
  let model;
  beforeEach(async () => {
    model = await startModel();
    const files = { 'src/a.txt': 'a\n', 'old.txt': 'old\n', '.gitignore': 'out/\n' };
    box = createSandbox({ files, agents: ['claude', 'codex'] });
    box.useModel(model);
  });
  afterEach(() => {
    model.close();
    box.remove();
  });

  const has = (path) => existsSync(join(box.project, path));
  const read = (path) => readFileSync(join(box.project, path), 'utf8');
  function turn(agent, prompt, shell, ...args) {
    if (shell) model.script({ shell }, { text: 'All done.' });
    return prptJson(box, [
      ...OFFLINE,
      ...ALLOWED[agent],
      '--pass-through',
      '--memory',
      'native',
      ...args,
      '--',
      prompt,
    ]);
  }
  /** A command that runs until the file `go` exists beside the project. */
  const HELD = 'touch ../held; until [ -e ../go ]; do sleep 0.1; done';

  for (const agent of ['claude', 'codex']) {
    it(`${agent}: takes back shell edits over uncommitted work, tells the agent once, and redoes them`, async () => {
      box.write({ 'src/a.txt': 'uncommitted\r\n' });
      await turn(agent, 'Add the limit', 'echo turn >> src/a.txt; rm old.txt; mkdir new; echo n > new/b.txt');
      const undone = await prptJson(box, ['undo']);
      assert.deepEqual([undone.exitCode, undone.files], [0, ['new/b.txt', 'old.txt', 'src/a.txt']]);
      assert.deepEqual([read('src/a.txt'), read('old.txt'), has('new')], ['uncommitted\r\n', 'old\n', false]);

      await prpt(box, ['checkpoint', ...OFFLINE, '--to', 'out/handoff.md']);
      assert.match(read('out/handoff.md'), /Undone by the user.*Add the limit/);
      assert.doesNotMatch(read('out/handoff.md'), /src\/a\.txt|All done/);
      await turn(agent, 'What now?');
      await turn(agent, 'And then?');
      const told = JSON.stringify(model.requests.at(-1).body).match(/The user undid .{0,120}/g);
      assert.equal(told.length, 1);
      assert.match(told[0], /Add the limit.*new\/b\.txt, old\.txt, src\/a\.txt/);

      assert.equal((await prpt(box, ['redo'])).exitCode, 0);
      assert.deepEqual([read('src/a.txt'), has('old.txt'), read('new/b.txt')], ['uncommitted\r\nturn\n', false, 'n\n']);
      assert.match((await prpt(box, ['redo'])).stderr, /no undo to redo/);
    });
  }

  for (const [agent, hooks] of [
    ['claude', true],
    ['codex', true],
    ['codex', false],
  ]) {
    const name = `${agent}${hooks ? '' : ' without hooks'}`;
    it(`${name}: takes back its edit and its failed command, and no line of mine or of a formatter`, async () => {
      if (hooks && agent === 'codex') await install(box, { agents: [agent], approve: true });
      box.write({ 'src/a.txt': LINES, 'make.sh': 'echo made > made.txt\n' });
      const change = (old, fresh) => box.write({ 'src/a.txt': read('src/a.txt').replace(old, fresh) });
      const after = (work, reply) => async () => (await work()) ?? reply;
      const [first, ...rest] = EDIT[agent](join(box.project, 'src/a.txt'));
      model.script(
        after(() => change('line 1;', 'mine;'), first),
        ...rest,
        after(() => change('line 12;', 'formatted;'), { shell: 'echo turn >> old.txt; false' }),
        after(() => (hooks ? box.write({ 'old.txt': `mine\n${read('old.txt')}` }) : null), { shell: 'sh make.sh' }),
        { text: 'Done.' },
      );
      const allowed = agent === 'claude' ? ['--tool-arg=--allowedTools=Edit'] : [];
      assert.deepEqual((await turn(agent, 'Edit', null, ...allowed)).filesChanged, [
        'made.txt',
        'old.txt',
        'src/a.txt',
      ]);

      const undone = await prpt(box, ['undo']);
      assert.match(undone.stderr, /made\.txt changed during “sh make\.sh”.*--all/s);
      assert.deepEqual(
        [undone.exitCode, read('src/a.txt'), read('old.txt'), has('made.txt')],
        [1, LINES.replace('line 1;', 'mine;').replace('line 12;', 'formatted;'), hooks ? 'mine\nold\n' : 'old\n', true],
      );
      assert.deepEqual([(await prpt(box, ['undo', '--all'])).exitCode, has('made.txt')], [0, false]);
      assert.deepEqual((await prptJson(box, ['redo', '--file', 'old.txt'])).files, ['old.txt']);
    });
  }

  for (const agent of ['claude', 'codex']) {
    it(`${agent}: after a rewind the wrong turns and their rule are gone from the next request, until it is reversed`, async () => {
      model.script({ shell: 'echo right > src/a.txt' }, { text: 'The parser is in.' });
      await turn(agent, 'Add the parser');
      model.script({ shell: 'echo wrong-output; echo wrong > src/a.txt' }, { text: 'A wrong reply.' });
      const { turnId } = await turn(agent, 'A wrong idea. Never edit old.txt.');
      model.script({ text: 'Another wrong reply.' });
      await turn(agent, 'More of the wrong idea');
      const rewound = await prpt(box, ['undo', '--turn', turnId, '--rewind']);
      assert.match(rewound.stdout, /Took 2 turns out of the conversation\. 1 constraint no longer holds/);
      assert.deepEqual([rewound.exitCode, read('src/a.txt')], [0, 'right\n']);

      await turn(agent, 'A better idea');
      assert.match(model.requests.at(-1).raw, /Add the parser.*The parser is in/s);
      assert.doesNotMatch(model.requests.at(-1).raw, /wrong (?:idea|reply)|wrong-output|old\.txt/);
      await prpt(box, ['redo']);
      await turn(agent, 'And now?');
      assert.match(model.requests.at(-1).raw, /A wrong idea.*Another wrong reply.*A better idea/s);
      assert.equal(read('src/a.txt'), 'wrong\n');
    });
  }

  it('codex without hooks: keeps a line that I saved before its command changed the same file', async () => {
    box.write({ 'src/a.txt': LINES });
    model.script(async () => {
      box.write({ 'src/a.txt': LINES.replace('line 1;', 'mine;') });
      await waitFor('the copy of my save', () => readLooks({ ...turnsOf(box)[0], ...checkoutOf(box) }).length > 0);
      return { shell: "sed -i 's/line 6/agent/' src/a.txt" };
    });
    await turn('codex', 'Edit');
    assert.deepEqual([(await prpt(box, ['undo'])).exitCode, read('src/a.txt')], [0, LINES.replace('line 1;', 'mine;')]);
  });

  it('asks once in a terminal about what a script changed, and keeps the files that are named', async () => {
    box.write({ 'make.sh': 'echo 1 > one; echo 2 > two\n' });
    await turn('claude', 'Make', 'sh make.sh');
    const terminal = startTerminal(
      { shellPath: process.execPath, shellArgs: [PRPT, 'undo'], cwd: box.project },
      box.env,
    );
    await terminal.sees(/sh make\.sh\s+1\. one\s+2\. two\s+Undo them too\?/);
    terminal.press('2\r');
    await terminal.closed;
    assert.deepEqual([has('one'), has('two')], [false, true]);
  });

  it('deletes its copies with the session', async () => {
    box.write({ 'draft.txt': 'uncommitted' });
    await turn('claude', 'Remove the draft', 'rm draft.txt');
    await prpt(box, ['sessions', '--delete', turnsOf(box)[0].sessionId]);
    const kept = readdirSync(join(storeOf(checkoutOf(box)), 'objects'), { recursive: true, withFileTypes: true });
    assert.deepEqual(
      kept.filter((entry) => entry.isFile()),
      [],
    );
  });

  it('refuses a clash by name with its diff, until forced', async () => {
    await turn('claude', 'Change a', 'echo turn > src/a.txt; echo b > b.txt');
    box.write({ 'src/a.txt': 'mine\n' });
    const refused = await prpt(box, ['undo']);
    assert.deepEqual([refused.exitCode, read('src/a.txt'), has('b.txt')], [1, 'mine\n', false]);
    assert.match(refused.stderr, /src\/a\.txt has later edits that clash.*-mine\n\+a\n.*--force/s);
    assert.equal((await prpt(box, ['undo', '--force'])).exitCode, 0);
    assert.equal(read('src/a.txt'), 'a\n');
    await prpt(box, ['redo']);
    assert.equal(read('src/a.txt'), 'mine\n');
  });

  it('undoes one file from any folder, and goes back over several turns', async () => {
    const { turnId } = await turn('claude', 'First', 'echo 1 > src/a.txt; echo 1 > b.txt');
    await turn('claude', 'Second', 'echo 2 > src/a.txt');
    for (const file of ['a.txt', 'src/a.txt']) {
      await prpt(box, ['undo', '--cwd', 'src', '--file', file]);
      assert.equal(read('src/a.txt'), '1\n');
      await prpt(box, ['redo']);
    }
    assert.equal((await prpt(box, ['undo', '--file', '../outside'])).exitCode, 2);
    assert.match((await prpt(box, ['undo', '--turn', turnId, '--and-later'])).stdout, /Undid 2 files of 2 turns/);
    assert.equal(box.git('status', '--porcelain'), '');
    assert.match((await prpt(box, ['undo'])).stderr, /No turn has changes to undo/);
  });

  it('names a commit, leaves it, and never says "none" over what it cannot see', async () => {
    const committed = await turn('claude', 'Commit', 'echo 1 > src/a.txt; git commit -qam "Set one"');
    const head = box.git('rev-parse', 'HEAD');
    assert.equal(committed.commits[0].subject, 'Set one');
    assert.match((await prpt(box, ['undo'])).stderr, /leaves history alone: \w{7} Set one/);
    assert.deepEqual([read('src/a.txt'), box.git('rev-parse', 'HEAD')], ['a\n', head]);
    box.write({ 'build.sh': 'mkdir out; echo x > out/app.js' });
    const { stderr } = await turn('claude', 'Build', 'sh build.sh');
    assert.match(stderr, /Ignored files changed too.*: out\//);
    assert.doesNotMatch(stderr, /Files changed +none/);
  });

  it("leaves alone what a shell changed between the turn's tool calls", async () => {
    model.script({ shell: 'echo turn > src/a.txt' }, async () => {
      await sleep(500);
      box.write({ 'src/mine.txt': 'm' });
      rmSync(join(box.project, 'old.txt'));
      return { text: 'Done.' };
    });
    const { filesChanged, brokenConstraints } = await turn('claude', 'Change a. Do not touch old.txt.');
    assert.deepEqual([filesChanged, brokenConstraints], [['src/a.txt'], []]);
    assert.deepEqual((await prptJson(box, ['undo'])).files, ['src/a.txt']);
    assert.deepEqual((await prptJson(box, ['undo', '--file', 'old.txt'])).files, ['old.txt']);
  });

  it('gives overlapping turns their own files, and waits for a running one', async () => {
    model.script({ shell: `${HELD}; echo s > slow.txt` });
    const slow = turn('claude', 'Slow');
    await waitFor('the command', () => has('../held'));
    const quick = await turn('codex', 'Quick', 'echo q > quick.txt');
    const undoing = prpt(box, ['undo']);
    await new Promise((resolve) => undoing.stderr.once('data', resolve));
    box.write({ '../go': '' });
    assert.deepEqual([quick.filesChanged, (await slow).filesChanged], [['quick.txt'], ['slow.txt']]);
    assert.match((await undoing).stderr, /Waiting for the running turn/);
  });

  it('keeps its copies of uncommitted files where only their owner can read them', async () => {
    box.write({ 'draft.txt': 'uncommitted' });
    await turn('claude', 'Remove the draft', 'rm draft.txt');
    const folder = storeOf(checkoutOf(box));
    const isShared = (name) => (statSync(join(folder, name)).mode & 0o077) !== 0;
    assert.deepEqual(['.', ...readdirSync(folder, { recursive: true })].filter(isShared), []);
    await prpt(box, ['undo']);
    assert.equal(read('draft.txt'), 'uncommitted');
  });

  /** Runs `prpt undo` with `folder` on a small disk that is full, and copies the folder back. */
  function undoOnFullDisk(folder) {
    const script = `cp -a "$1" "$TMPDIR/copy" && mount -t tmpfs -o size=4m,mode=700 tmpfs "$1" || exit 77
      cp -a "$TMPDIR/copy/." "$1"; cat /dev/zero > "$1/filler" 2> /dev/null
      node "$0" undo; status=$?
      rm "$1/filler"; cp -a "$1" "$TMPDIR/result"; umount "$1"; rm -r "$1"; mv "$TMPDIR/result" "$1"
      rm -r "$TMPDIR/copy"; exit $status`;
    const options = { cwd: box.project, env: box.env, encoding: 'utf8' };
    return spawnSync('unshare', ['-rm', 'sh', '-c', script, PRPT, folder], options);
  }

  it('leaves every file whole on a full disk, and finishes when there is room', async function () {
    if (spawnSync('unshare', ['-rm', 'mount', '-t', 'tmpfs', 'tmpfs', box.bin]).status !== 0) this.skip();
    await turn('claude', 'Change both', 'echo turn > src/a.txt; echo turn > old.txt');
    const noSnapshot = undoOnFullDisk(storeOf(checkoutOf(box)));
    assert.match(noSnapshot.stderr, /No file was changed\. The disk is full/);
    assert.deepEqual([noSnapshot.status, read('src/a.txt'), read('old.txt')], [1, 'turn\n', 'turn\n']);

    const partly = undoOnFullDisk(join(box.project, 'src'));
    assert.match(partly.stderr, /src\/a\.txt was left as it is: the disk is full/);
    assert.deepEqual([partly.status, read('src/a.txt'), read('old.txt')], [1, 'turn\n', 'old\n']);
    assert.deepEqual(readdirSync(join(box.project, 'src')), ['a.txt']);

    assert.deepEqual((await prptJson(box, ['undo'])).files, ['src/a.txt']);
    assert.equal(box.git('status', '--porcelain'), '');
  });

  for (const [next, remaining] of [
    ['undo', 0],
    ['redo', 400],
  ]) {
    it(`can ${next === 'undo' ? 'finish' : 'reverse'} an undo that was killed halfway`, async () => {
      box.write(Object.fromEntries(Array.from({ length: 400 }, (_, n) => [`many/${n}`, 'old\n'])));
      await turn('claude', 'Change many', 'for n in $(seq 0 399); do echo new > many/$n; done');
      const texts = () =>
        readdirSync(join(box.project, 'many'))
          .filter((name) => /^\d/.test(name))
          .map((name) => read(`many/${name}`));
      const undoing = prpt(box, ['undo', '--all']);
      const watcher = watch(join(box.project, 'many'), (_, name) => /^\d/.test(name) && undoing.kill('SIGKILL'));
      await undoing;
      watcher.close();
      assert.deepEqual(new Set(texts()), new Set(['old\n', 'new\n']));
      assert.equal((await prpt(box, [next])).exitCode, 0);
      assert.deepEqual(
        [texts().filter((text) => text === 'new\n').length, readdirSync(join(box.project, 'many')).length],
        [remaining, 400],
      );
    });
  }
});

describe('prpt undo after an agent that was started by hand', () => {
  afterEach(cleanUp);

  it('takes back a turn whose first snapshot was too late for its prompt', async () => {
    const { box, model, start, ended, prpt } = await withHooks('claude', { rule: null });
    box.write({ 'notes.txt': 'uncommitted\n', 'package.json': 'uncommitted\n' });
    const letGitFinish = holdListing(box);
    model.script({ shell: 'echo turn > notes.txt' }, () => letGitFinish() ?? { shell: 'sh bump.sh' }, {
      text: 'Noted.',
    });
    await (await start('headless')).say('Take a note');
    const [{ run, warnings }] = await ended(1);
    assert.deepEqual([run.snapshot, warnings], [null, []]);
    await prpt('undo', '--all');
    for (const name of ['notes.txt', 'package.json'])
      assert.equal(readFileSync(join(box.project, name), 'utf8'), 'uncommitted\n');
  });

  it('copies only the files that its steps name outside a repository', async () => {
    const { box, model, start, ended, prpt } = await withHooks('claude', { rule: null, installed: false });
    rmSync(join(box.project, '.git'), { recursive: true });
    await install(box, { agents: ['claude'], global: true });
    box.write({ 'notes.txt': 'mine\n', 'taxes.txt': 'private\n' });
    const objects = join(storeOf(checkoutOf(box)), 'objects');
    const thread = await start('headless');
    model.script({ shell: 'cat taxes.txt' }, { text: 'Read.' });
    await thread.say('What is here?');
    assert.deepEqual([(await ended(1))[0].warnings, existsSync(objects)], [[], false]);

    model.script({ shell: 'echo turn > notes.txt' }, { text: 'Noted.' });
    await thread.say('Take a note');
    await ended(2);
    assert.equal(
      readdirSync(objects, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile()).length,
      2,
    );
    await prpt('undo');
    assert.equal(readFileSync(join(box.project, 'notes.txt'), 'utf8'), 'mine\n');
  });

  for (const agent of AGENTS) {
    it(`${agent}: takes back what it wrote at once in its terminal, and tells it once`, async () => {
      const { box, model, start, ended, prpt } = await withHooks(agent, { rule: null });
      box.write({ 'notes.txt': 'uncommitted\n' });
      const thread = await start('terminal');
      model.script({ shell: 'echo turn >> notes.txt; echo new > sub/new' }, { text: 'Noted.' });
      await thread.say('Take a note', /Noted\./);
      await ended(1);
      assert.deepEqual(JSON.parse((await prpt('undo', '--json')).stdout).files, ['notes.txt', 'sub/new']);
      assert.equal(readFileSync(join(box.project, 'notes.txt'), 'utf8'), 'uncommitted\n');
      assert.equal(existsSync(join(box.project, 'sub/new')), false);

      model.script({ text: 'Second.' }, { text: 'Third.' });
      await thread.say('What now?', /Second\./);
      assert.match(model.requests.at(-1).raw, /The user undid .*Take a note.* made to notes\.txt, sub\/new/);
      await ended(2);
      await thread.say('And then?', /Third\./);
      assert.equal(count(model.requests.at(-1).raw, 'The user undid'), 1);
    });

    it(`${agent}: hears of a change that git took back`, async () => {
      const { box, model, start, ended } = await withHooks(agent, { rule: null });
      const thread = await start('terminal');
      model.script({ shell: 'echo unwanted >> notes.txt' }, { text: 'Noted.' }, { text: 'Second.' });
      await thread.say('Take a note', /Noted\./);
      await ended(1);
      box.git('restore', 'notes.txt');
      await thread.say('What now?', /Second\./);
      assert.match(model.requests.at(-1).raw, /reverted part .* notes\.txt: at line 1 “unwanted” is gone/);
    });
  }
});
