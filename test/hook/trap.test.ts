import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { closeSync, existsSync, openSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { rewriteCapture, searchCaptures } from '../../src/agents/claude/hooks/capture';
import { commandIn } from '../../src/agents/claude/hooks/trap';
import { bothEnds } from '../../src/compress/both-ends';
import { createSandbox } from '../support/sandbox';
import {
  ASSERTION,
  commandOf,
  eventsOf,
  faultsOf,
  install,
  originalOf,
  pytestRun,
  runCommand,
  stateOf,
} from './support';

const RUN = pytestRun(1000, { failing: true });
const CAPTURE = `claude-${process.getuid()}/slug/old-session/tasks/b1.output`;

/** How Claude Code hands a command to the shell. */
const wrapped = (command) => `true && eval '${command.replaceAll("'", `'"'"'`)}' < /dev/null && pwd -P >| /dev/null`;

describe("the exit trap for Claude Code's failing commands", () => {
  let box;
  let envFile;

  const startSession = () =>
    runCommand(
      box,
      commandOf(box, 'claude'),
      { hook_event_name: 'SessionStart', session_id: 'session', transcript_path: '/projects/slug/session.jsonl' },
      { env: { CLAUDE_ENV_FILE: envFile } },
    );

  function shell(script, { output = RUN, into = CAPTURE } = {}) {
    box.write({ [into]: output }, box.env.TMPDIR);
    const path = join(box.env.TMPDIR, into);
    const file = openSync(path, 'a');
    const options = { cwd: box.project, env: box.env, stdio: ['ignore', file, file] };
    const { status } = spawnSync('/bin/bash', ['-c', `${readFileSync(envFile, 'utf8')}\n${script}`], options);
    closeSync(file);
    return { status, text: readFileSync(path, 'utf8') };
  }

  beforeEach(async () => {
    box = createSandbox({ name: `it's $HOME é` });
    envFile = join(box.root, 'env.sh');
    await install(box, { agents: ['claude'] });
    assert.equal((await startSession()).stdout, '');
  });
  afterEach(() => box.remove());

  it('rewrites the output and keeps the exit code, whatever the command did to the shell', () => {
    const command = 'cd /; export PATH= HOME=/nowhere NODE_OPTIONS=--bad PROMPTPILOT_HOME=/nowhere; set -eu; exit 3';
    const { status, text } = shell(wrapped(command));
    assert.equal(status, 3);
    assert.ok(text.includes(ASSERTION) && text.length < 1000);
    assert.equal(originalOf(box, text), RUN);
    assert.deepEqual([eventsOf(box)[0].command, eventsOf(box)[0].baselineBytes], [command, 10_040]);
  });

  it('adds nothing to what a command prints', () => {
    assert.deepEqual(shell(wrapped('echo hello'), { output: '' }), { status: 0, text: 'hello\n' });
    // Only on macOS is /bin/bash 3.2, which makes a DEL character of this empty expansion if it is quoted.
    assert.match(readFileSync(envFile, 'utf8'), /<\/dev\/null\$\{BASH_VERSION:\+[^"]*$/);
  });

  it('keeps the real ending of a long output that the compressor cannot shorten', () => {
    const words = fc.sample(fc.stringMatching(/^[a-z]{3,9}( [a-z]{3,9}){5}$/), { seed: 1, numRuns: 1500 });
    const output = `${words.join('\n')}\nthe real ending\n`;
    const { text } = shell(wrapped('false'), { output });
    assert.ok(text.startsWith(words[0]) && text.includes('the real ending') && text.length <= 9980);
    assert.equal(originalOf(box, text), output);
    assert.equal(eventsOf(box)[0].reason, 'both-ends');
  });

  it("never touches a file of the user's, or a success", () => {
    for (const into of ['my.log', 'project/tasks/build.output']) {
      assert.deepEqual(shell(wrapped('false'), { into }), { status: 1, text: RUN });
    }
    assert.deepEqual(shell(wrapped('true')), { status: 0, text: RUN });
    assert.deepEqual([eventsOf(box), faultsOf(box)], [[], []]);
  });

  it('does nothing but log a fault when the script has another layout', () => {
    assert.deepEqual(shell('exit 4'), { status: 4, text: RUN });
    assert.match(faultsOf(box)[0], /in a way that this version does not know/);
  });

  it('loses nothing when the original cannot be saved', () => {
    box.write({ outputs: '' }, stateOf(box));
    assert.deepEqual(shell(wrapped('false')), { status: 1, text: RUN });
  });

  it('has its own switch, for a running session and a new one', async () => {
    box.write({ '.promptpilot/settings.json': '{"compressFailures": false}' }, box.home);
    assert.equal(shell(wrapped('false')).text, RUN);
    envFile = join(box.root, 'second.sh');
    await startSession();
    assert.equal(existsSync(envFile), false);
  });

  it('leaves an excluded command alone', () => {
    box.write({ '.promptpilot/settings.json': '{"compressExclude": ["false"]}' }, box.home);
    assert.equal(shell(wrapped('cd . && false --all')).text, RUN);
    assert.equal(eventsOf(box)[0].reason, 'excluded');
  });

  it("gives way to another hook's trap", async () => {
    box.write({ 'env.sh': 'trap "echo theirs" EXIT' }, box.root);
    await startSession();
    assert.equal(shell(wrapped('false')).text, `${RUN}theirs\n`);
  });

  it('puts the output back when a background process has added to it', () => {
    box.write({ capture: 'first line\nlate line\n' }, box.root);
    const path = join(box.root, 'capture');
    assert.throws(() => rewriteCapture(path, 'first line\n'.length, Buffer.from('short')), /background process/);
    assert.equal(readFileSync(path, 'utf8'), 'first line\nlate line\n');
  });

  it('finds the capture file without /proc', () => {
    box.write({ [CAPTURE]: '', [CAPTURE.replace('old-session', 'a-session')]: '', other: '' }, box.env.TMPDIR);
    const [capture, other] = [CAPTURE, 'other'].map((name) => join(box.env.TMPDIR, name));
    assert.equal(searchCaptures(statSync(capture), 'slug', box.env), capture);
    assert.equal(searchCaptures(statSync(other), 'slug', box.env), null);
  });
});

describe('the text helpers of the exit trap', () => {
  it('recovers any command from the script', () => {
    const piece = fc.constantFrom("'", '"', 'x', '\n', " && eval '", ' < /dev/null', ' && pwd -P', '漢');
    const commands = fc.array(piece).map((pieces) => `x${pieces.join('')}`);
    fc.assert(
      fc.property(commands, (command) => commandIn(wrapped(command)) === command),
      { seed: 1, numRuns: 2000 },
    );
  });

  it('cuts within the limit and never splits a character', () => {
    const texts = fc.array(fc.constantFrom('😀', '漢', 'a', '\n'), { minLength: 150, maxLength: 900 });
    fc.assert(
      fc.property(texts, fc.boolean(), fc.integer({ min: 100, max: 400 }), (characters, oneLine, limit) => {
        const cut = bothEnds(characters.filter((character) => !oneLine || character !== '\n').join(''), limit);
        return cut.length <= limit && cut.isWellFormed();
      }),
      { seed: 1 },
    );
  });
});
