// Constraints hold, or the user is told that they do not. Recording stops when asked, and keeps no secret.
import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { stateOf } from '../../hook/support';
import { PRPT } from '../../support/prpt';
import { MANIFEST, withHooks } from './by-hand';
import { AGENTS, cleanUp } from './set-up';

const WRITES = { shell: 'echo new > package.json' };
const FLAGS = {
  claude: ['--tool-arg=--allowedTools=Bash'],
  codex: ['--tool-arg=-c', '--tool-arg=sandbox_mode="danger-full-access"'],
};
const turnArgs = (agent, prompt) => ['--normalizer', 'heuristic', '--auto', '--tool', agent, ...FLAGS[agent], prompt];
const manifestIn = (box) => readFileSync(join(box.project, 'package.json'), 'utf8');

/** Runs `prpt` with mounts that only it and its children see. */
async function withMounts(test, box, mounts, args) {
  if ((await execa('unshare', ['-rm', 'true'], { reject: false })).failed) test.skip();
  const script = `${mounts} && exec "$@"`;
  const options = { cwd: box.project, env: box.env, extendEnv: false, input: '', all: true, reject: false };
  return execa('unshare', ['-rm', 'sh', '-c', script, 'sh', join(box.bin, 'node'), PRPT, ...args], {
    ...options,
    env: { ...box.env, PATH: `${box.env.PATH}:/usr/bin:/bin` },
  });
}
const DISKS = {
  'read-only': (state) => `mount --bind '${state}' '${state}' && mount -o remount,bind,ro '${state}'`,
  full: (state) =>
    `cp -a '${state}' "$TMPDIR/kept" && mount -t tmpfs -o size=1m,mode=700 none '${state}' && cp -a "$TMPDIR/kept/." '${state}' && ! cat /dev/zero 2>/dev/null >'${state}/filler'`,
};

for (const agent of AGENTS) {
  describe(`constraints are never silently off in ${agent}`, () => {
    afterEach(cleanUp);

    for (const [disk, mounts] of Object.entries(DISKS)) {
      it(`enforces the session's and the project's on a ${disk} disk`, async function () {
        const { box, model } = await withHooks(agent);
        box.write({ '.promptpilot/constraints.md': '- Never edit notes.txt\n' });
        model.script(WRITES, { shell: 'echo new > notes.txt' });
        const prompt = 'Raise the version. Never edit bump.sh';
        const { all } = await withMounts(this, box, mounts(stateOf(box)), turnArgs(agent, prompt));
        const refused = model.requests.at(-1)?.toolOutputs.map((output) => output.includes('PromptPilot refused'));
        assert.deepEqual([refused, manifestIn(box)], [[true, true], MANIFEST], all);
      });
    }

    it('stops recording in an open agent once the hooks are removed, and starts again when they are back', async () => {
      const { start, prpt, ended, turns } = await withHooks(agent);
      const thread = await start('protocol');
      await thread.say('Add paging');
      await ended(1);
      await prpt('uninstall-hook');
      await thread.say('Add sorting');
      assert.equal(turns().length, 1);
      await prpt('install-hook', '--approve');
      await (await start('headless')).say('Add filters');
      assert.equal(turns().length, 2);
    });
  });
}

describe('a refusal in prpt', () => {
  afterEach(cleanUp);

  it("names the rule, and advises arguments only for the agent's own denials", async () => {
    const { model, prpt } = await withHooks('claude');
    model.script(WRITES, { shell: 'touch notes.txt' });
    const { stderr } = await prpt(
      '--normalizer',
      'heuristic',
      '--auto',
      '--tool-arg=--permission-mode=default',
      'Raise the version in bump.sh',
    );
    assert.match(stderr, /Refused package\.json under "Never edit package\.json\."/);
    assert.match(
      stderr,
      /was denied [^;]*touch notes\.txt\. To allow that, add: --tool-arg=--allowedTools=Bash\(touch notes\.txt\)$/m,
    );
    assert.doesNotMatch(stderr, /not enforced/);
  });
});

describe('constraints that cannot be enforced', () => {
  afterEach(cleanUp);

  it('are said to be so where Codex has no hooks', async () => {
    const { prpt } = await withHooks('codex', { installed: false, rule: null });
    const { stderr } = await prpt(...turnArgs('codex', 'Add paging. Never edit package.json'));
    assert.match(stderr, /No hook ran in Codex, so your constraints were not enforced/);
    const notEnforced = /not enforced in Codex\. The Codex hooks are not installed/;
    assert.match((await prpt('constraints')).stderr, notEnforced);
    assert.match((await prpt('doctor').catch((error) => error)).stdout, notEnforced);
  });

  it("are said to be so under Claude Code's allowManagedHooksOnly", async function () {
    const { box, model } = await withHooks('claude');
    box.write({ 'etc/claude-code/managed-settings.json': '{"allowManagedHooksOnly": true}' }, box.root);
    const mounts = `mount -t overlay -o 'lowerdir=${box.root}/etc:/etc' none /etc`;
    const notEnforced = /not enforced in Claude Code\..*allowManagedHooksOnly/;
    assert.match((await withMounts(this, box, mounts, ['doctor'])).all, notEnforced);
    model.script(WRITES);
    const { all } = await withMounts(this, box, mounts, turnArgs('claude', 'Raise the version in bump.sh'));
    assert.match(all, notEnforced);
    assert.match(all, /package\.json changed under/);
  });
});

describe('secrets', () => {
  afterEach(cleanUp);
  const holding = (folder, text) =>
    readdirSync(folder, { recursive: true, encoding: 'utf8' })
      .filter((name) => statSync(join(folder, name)).isFile())
      .filter((name) => readFileSync(join(folder, name), 'utf8').includes(text));

  it('stay masked in later turns, in a commit and in the handoff', async () => {
    const { box, model, prpt } = await withHooks('claude', { rule: null });
    const secret = 'Zq7vKp2mW9';
    await prpt(...turnArgs('claude', `The admin password is ${secret}`));
    const commit = `git commit --allow-empty -qm 'Try ${secret}'; echo x > notes.txt`;
    model.script({ shell: commit }, { text: `${secret} works there too.` });
    await prpt(...turnArgs('claude', `Now try ${secret} on the replica`));
    assert.ok(model.requests.at(-1).raw.includes(`Now try ${secret}`));
    await prpt('checkpoint', '--normalizer', 'heuristic');
    const handoff = readFileSync(join(box.project, 'handoff.md'), 'utf8');
    assert.match(handoff, /Now try \[redacted\]/);
    assert.deepEqual([handoff.includes(secret), holding(stateOf(box), secret)], [false, []]);
  });

  it("leave no copy of ours in Claude Code's folder after Clear", async () => {
    const { box, model, prpt, start } = await withHooks('claude', { rule: null });
    box.write({ 'noisy.sh': 'for i in $(seq 600); do echo "Downloading the same package again"; done' });
    model.script({ shell: 'sh noisy.sh' });
    await (await start('headless')).say('Run it');
    const [, copy] = /without approval: (.+)\]/.exec(model.requests.at(-1).toolOutputs[0]);
    assert.ok(existsSync(copy));
    await prpt('stats', '--clear');
    assert.equal(existsSync(copy), false);
  });
});
