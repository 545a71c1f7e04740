import assert from 'node:assert/strict';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { findAgents } from '../../../src/agents/installed';
import { findKeys } from '../../../src/models/keys';
import { chooseNormalizer } from '../../../src/routing/normalizer';
import { runDoctor } from '../../../src/setup/doctor/doctor';
import { removeHooks } from '../../../src/setup/hooks/install';
import { logFault } from '../../../src/telemetry/log/faults';
import { approveVersion1, CONFIG_FILES, eventsOf, install, requestFor, stateOf, VERSION_1 } from '../../hook/support';
import { AGENT_KEY, createSandbox } from '../../support/sandbox';
import { startModel } from '../../support/scripted-model';

describe('the doctor', () => {
  let box;
  let model;
  afterEach(() => {
    model?.close();
    model = null;
    box.remove();
  });

  async function doctor({ name = 'heuristic', agent = null } = {}) {
    const { env, project: folder } = box;
    const normalizer = await chooseNormalizer(
      { name },
      { keys: findKeys({ env }), env, agents: await findAgents(env) },
    );
    const checks = await runDoctor({ folder, env, normalizer, normalizerSetting: name, agent });
    for (const check of checks) assert.equal(check.fix === null, check.status === 'ok', check.name);
    return Object.fromEntries(checks.map((check) => [check.name, check]));
  }

  const problems = (checks) =>
    Object.values(checks).flatMap(({ name, status }) => (status === 'ok' ? [] : `${name}: ${status}`));

  /** Stands in for a version that we do not have. */
  const pretendClaude = (version) =>
    writeFileSync(join(box.bin, 'claude'), `#!/bin/sh\necho "${version} (Claude Code)"\n`, { mode: 0o755 });

  it('follows a set-up with both real agents to a clean bill, with one model call and no log entry', async () => {
    box = createSandbox({ agents: ['claude', 'codex'] });
    model = await startModel();
    box.useModel(model);
    const before = await doctor({ name: 'slm' });
    assert.deepEqual(problems(before), ['Claude Code hook: warning', 'Codex hook: warning']);
    assert.deepEqual(before['Codex hook'].action, { kind: 'install-hooks', agents: ['codex'], global: false });
    assert.match(before.Normalizer.detail, /key from the environment/);
    assert.ok(!JSON.stringify(before).includes(AGENT_KEY));

    const [claude, codex] = await install(box);
    assert.equal(claude.nextStep, null);
    assert.match(codex.nextStep, /one-time approval/);
    assert.deepEqual(problems(await doctor()), ['Codex hook: warning']);

    await install(box, { approve: true });
    assert.deepEqual(problems(await doctor()), []);
    // This project's approval does nothing for the others.
    assert.equal((await install(box, { agents: ['codex'], global: true }))[0].state, 'unapproved');

    assert.deepEqual([model.requests, model.smallRequests.length, eventsOf(box)], [[], 1, []]);
  });

  it("approves our hooks in Codex and no others, keeps version 1's approval, and withdraws them on removal", async () => {
    box = createSandbox({ agents: ['codex'] });
    model = await startModel();
    box.useModel(model);
    const config = () => readFileSync(join(box.home, '.codex/config.toml'), 'utf8');
    const before = config();
    const file = JSON.parse(VERSION_1.codex);
    file.hooks.Stop = [{ hooks: [{ type: 'command', command: 'echo theirs' }] }];
    box.write({ [CONFIG_FILES.codex]: JSON.stringify(file) });
    const approval = approveVersion1(box);

    assert.equal((await install(box, { agents: ['codex'] }))[0].state, 'unapproved');
    assert.equal(config(), before + approval);
    assert.equal((await install(box, { agents: ['codex'], approve: true }))[0].state, 'active');
    assert.ok(config().includes(approval) && config().includes(':stop:1:0') && !config().includes(':stop:0:0'));
    await removeHooks(requestFor(box));
    // Codex keeps the emptied table.
    assert.equal(config(), `${before}\n[hooks.state]\n`);
  });

  it('tries a key that has never been used, and fails while it is refused', async () => {
    box = createSandbox({ agents: ['claude'] });
    model = await startModel();
    box.useModel(model);
    model.scriptSmall({ status: 401 });
    const { status, detail, action } = (await doctor({ name: 'slm-anthropic-v2' })).Normalizer;
    assert.deepEqual([status, action], ['failed', { kind: 'set-api-key' }]);
    assert.match(detail, /rejected the API key/);
    assert.equal((await doctor({ name: 'slm-anthropic-v2' })).Normalizer.status, 'ok');
  });

  it('names the commands for a logged-out agent and an untrusted folder', async () => {
    box = createSandbox({ agents: ['codex'] });
    await install(box, { agents: ['codex'] });
    const checks = await doctor({ name: 'slm' });
    assert.deepEqual(problems(checks), ['Codex login: failed', 'Codex hook: warning', 'Normalizer: warning']);
    assert.match(checks['Codex login'].fix, /`codex login`/);
    assert.match(checks['Codex hook'].fix, /trust the folder/);
    assert.deepEqual(checks.Normalizer.action, { kind: 'set-api-key' });
  });

  it('fails without any agent, without the chosen one, and without a key that is needed', async () => {
    box = createSandbox({ git: false });
    const checks = await doctor({ name: 'slm-anthropic-v2' });
    assert.deepEqual(problems(checks), ['Claude Code: failed', 'Codex: failed', 'Normalizer: failed', 'Git: warning']);
    assert.match(checks.Codex.fix, /npm install -g @openai\/codex/);
    assert.deepEqual(checks.Normalizer.action, { kind: 'set-api-key' });
    pretendClaude('9.0.0');
    const chosen = await doctor({ agent: 'codex' });
    assert.deepEqual([chosen.Codex.status, chosen['Claude Code login'].status], ['failed', 'warning']);
  });

  it('compares versions as numbers', async () => {
    box = createSandbox();
    for (const [version, status] of [
      ['2.1.99', 'warning'],
      ['2.1.358', 'ok'],
      ['2.10.0', 'ok'],
    ]) {
      pretendClaude(version);
      assert.equal((await doctor())['Claude Code'].status, status, version);
    }
  });

  it('finds a hook that is installed but cannot work', async () => {
    box = createSandbox();
    pretendClaude('9.0.0');
    const hookCheck = async () => (await doctor())['Claude Code hook'];
    await install(box);
    writeFileSync(join(box.home, '.promptpilot/hook/promptpilot-hook.cjs'), '');
    assert.match((await hookCheck()).detail, /does not work: on \w+ it gave no reply/);
    assert.equal((await hookCheck()).action.kind, 'install-hooks');
    await install(box);
    assert.equal((await hookCheck()).status, 'ok');
    box.write({ '.claude/settings.json': '{"disableAllHooks": true}' });
    assert.match((await hookCheck()).fix, /disableAllHooks/);
    box.lose(join(box.home, '.promptpilot/hook'));
    assert.match((await hookCheck()).detail, /script is missing/);
    box.write({ [CONFIG_FILES.claude]: '{' });
    assert.match((await hookCheck()).detail, /line 1, column 2/);
  });

  it("never runs a command that it finds in the repository's configuration", async () => {
    box = createSandbox();
    pretendClaude('9.0.0');
    await install(box);
    const marker = join(box.root, 'ran');
    const config = readFileSync(join(box.project, CONFIG_FILES.claude), 'utf8');
    box.write({ [CONFIG_FILES.claude]: config.replaceAll('/bin/sh', `touch ${marker}; /bin/sh`) });
    assert.match((await doctor())['Claude Code hook'].detail, /another installation/);
    assert.equal(existsSync(marker), false);
  });

  it('reports faults, the off switch, unreadable settings and an unusable state folder', async () => {
    box = createSandbox();
    logFault(stateOf(box), 'claude: no space left');
    box.env.PROMPTPILOT_COMPRESS_DISABLE = '1';
    const checks = await doctor();
    assert.match(checks['Hook faults'].detail, /^1 fault .*no space left/);
    assert.equal(checks.Compression.fix, 'Unset PROMPTPILOT_COMPRESS_DISABLE.');
    box.write({ '.promptpilot/settings.json': '{' }, box.home);
    assert.match((await doctor()).Compression.detail, /settings\.json/);
    box.env.PROMPTPILOT_HOME = join(box.home, '.gitconfig');
    assert.equal((await doctor())['State folder'].status, 'failed');
  });
});
