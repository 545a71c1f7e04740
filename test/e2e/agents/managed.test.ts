import assert from 'node:assert/strict';
import { readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { ALLOWED, OFFLINE, PRPT, prpt, prptJson } from '../../support/prpt';
import { specReply } from '../../support/small-model';
import { waitFor } from '../../support/wait';
import { withHooks } from './by-hand';
import { partFiles, readParts, scriptTurn } from './long-turn';
import { cleanUp, lastUserText, NEEDS_APPROVAL, setUp, timesSent } from './set-up';

const ANY_SETTING = { cleanupPeriodDays: 30 };
const MODS_ONLY = { pluginConfigs: { 'cc-plugin-sec-default@builtin': { options: { allowManagedModsOnly: true } } } };
const BIND_ETC = 'mount --bind "$0" /etc && exec "$@"';

/** From now on `claude` starts in a mount namespace whose /etc has these managed settings. Returns a doctor that does too. */
function manage(box, settings) {
  const [link, etc] = [join(box.bin, 'claude'), join(box.root, 'etc')];
  const program = realpathSync(link);
  box.write(
    { 'claude-code/managed-settings.json': JSON.stringify(settings), passwd: readFileSync('/etc/passwd') },
    etc,
  );
  rmSync(link);
  writeFileSync(link, `#!/bin/sh\nexec unshare -rm sh -c '${BIND_ETC}' '${etc}' '${program}' "$@"\n`, { mode: 0o755 });
  const args = ['-rm', 'sh', '-c', BIND_ETC, etc, process.execPath, PRPT, 'doctor', ...OFFLINE];
  return async () => (await execa('unshare', args, { cwd: box.project, env: box.env, extendEnv: false })).stdout;
}

function onLinux() {
  before(function () {
    if (process.platform !== 'linux') this.skip();
  });
  afterEach(cleanUp);
}

describe('Claude Code under managed settings', () => {
  onLinux();

  const POLICIES = {
    'any setting': [ANY_SETTING, 'channel', /warning +Claude Code policy: It limits our mod/],
    allowManagedModsOnly: [MODS_ONLY, 'restart', /warning +Claude Code policy: It runs no mod/],
    allowManagedHooksOnly: [{ allowManagedHooksOnly: true }, 'restart', /warning +Claude Code hook: .*policy/],
    disableAllHooks: [{ disableAllHooks: true }, 'restart', /warning +Claude Code hook: .*policy/],
    strictPluginOnlyCustomization: [
      { strictPluginOnlyCustomization: ['hooks'] },
      'channel',
      /warning +Claude Code policy: It ignores installed hooks/,
    ],
  };
  for (const [name, [settings, route, finding]] of Object.entries(POLICIES)) {
    it(`starts with ${name}, gets the words of a follow-up, and the doctor says what is off`, async () => {
      const { box, model, request, newSlot } = await setUp('claude');
      const doctor = manage(box, settings);
      const [slot, routes] = [newSlot(), []];
      const { threadId } = await slot.run(request('start'));
      const onDelivery = ({ how }) => routes.push(how);
      const { status } = await slot.run(request('go on', { resume: threadId }), { onDelivery });
      assert.deepEqual([status, routes, model.requests.map(lastUserText)], ['finished', [route], ['start', 'go on']]);
      assert.match(await doctor(), finding);
    });
  }

  it('is restarted for a mention, a mode and a fresh thread, and its approval shows as a wait', async () => {
    const { box, model, request, newSlot } = await setUp('claude', { files: { 'a.txt': 'FROM THE FILE' } });
    manage(box, ANY_SETTING);
    const [slot, reasons] = [newSlot(), []];
    const onDelivery = ({ how, reason }) => how === 'restart' && reasons.push(reason);
    const { threadId: resume } = await slot.run(request('start'));
    await slot.run(request('read @a.txt', { resume }), { onDelivery });
    assert.equal(timesSent(model, 'FROM THE FILE'), 1);
    await slot.run(request('plan it', { resume, mode: 'plan' }), { onDelivery });
    const fresh = await slot.run(request('afresh', { mode: 'ask' }), { onDelivery });
    assert.deepEqual(model.requests.map(lastUserText), ['start', 'read @a.txt', 'plan it', 'afresh']);
    assert.equal(reasons.length, 3);

    model.script(NEEDS_APPROVAL.claude);
    const [stopping, waits] = [new AbortController(), []];
    const onActivity = ({ waiting }) => waiting && waits.push(waiting.kind);
    const outcome = slot.run(request('write', { resume: fresh.threadId }), { onActivity, signal: stopping.signal });
    await waitFor('the approval', () => waits.includes('approval'));
    stopping.abort();
    assert.equal((await outcome).status, 'interrupted');
  });

  it('is the small model for a typed prompt, and sends a vague one unasked', async () => {
    const { box, model, prpt, start, turns } = await withHooks('claude', { rule: null });
    box.write({ '.promptpilot/settings.json': '{"normalizer": "slm-subscription-v2"}' }, box.home);
    await prpt('install-hook', '--route');
    manage(box, ANY_SETTING);
    model.scriptSmall(specReply({ route: 'clarify', question: 'Better how?' }));
    await (await start('terminal')).say('make it better');
    const { smallModelCalls } = await waitFor('the reading', () => turns().find(({ isReadLate }) => isReadLate));
    assert.deepEqual(
      [smallModelCalls.map(({ isByAgent }) => isByAgent), timesSent(model, 'make it better')],
      [[true], 1],
    );
  });

  it('is never made to summarise its thread by a rollover', async () => {
    const { box, model } = await setUp('claude', { files: partFiles(22) });
    manage(box, ANY_SETTING);
    box.write({ '.promptpilot/settings.json': '{"rollover": "auto"}' }, box.home);
    const turn = (...args) => prptJson(box, [...ALLOWED.claude, ...OFFLINE, ...args]);
    scriptTurn(model, 'claude', [...readParts('claude', 1, 22), { text: 'Checked.' }]);
    await turn('Check every part');
    model.requests.splice(0);
    const { steps } = await turn('Go on');
    assert.equal(model.requests.length, 1);
    assert.ok(!steps.some(({ kind }) => kind === 'compaction'));
  });
});

describe('Claude Code under disableSideloadFlags', () => {
  const hooks = { UserPromptSubmit: [{ hooks: [{ type: 'command', command: 'echo FROM OUR HOOK' }] }] };
  onLinux();

  it('starts in the terminal with our hooks and without the channel, and says why', async () => {
    const { box, model, terminals, request, newSlot } = await setUp('claude');
    manage(box, { disableSideloadFlags: true });
    const [slot, reasons] = [newSlot(), []];
    const onDelivery = ({ reason }) => reason && reasons.push(reason.includes('disableSideloadFlags'));
    const { threadId, error } = await slot.run(request('start', { hooks }), { onDelivery });
    assert.equal(error, null);
    await slot.run(request('go on', { hooks, resume: threadId }), { onDelivery });
    assert.deepEqual([model.requests.map(lastUserText), timesSent(model, 'FROM OUR HOOK')], [['start', 'go on'], 2]);
    assert.deepEqual([reasons, terminals.opened.length], [[true, true], 3]);
  });

  it('runs for prpt with the constraints enforced, and the doctor names the setting', async () => {
    const { box, model } = await setUp('claude', { files: { 'a.txt': 'kept' } });
    manage(box, { disableSideloadFlags: true });
    await prpt(box, ['constraints', '--add', 'Never edit a.txt']);
    model.script({ shell: 'echo lost > a.txt' });
    const args = ['--pass-through', '--tool-arg=--permission-mode=manual', '--tool-arg=--allowedTools=Bash', 'Go'];
    const { stderr } = await prpt(box, args);
    assert.match(model.requests.at(-1)?.toolOutputs[0] ?? stderr, /PromptPilot refused/);
    assert.match((await prpt(box, ['doctor'])).stdout, /warning +Claude Code follow-ups: .*disableSideloadFlags/);
  });
});
