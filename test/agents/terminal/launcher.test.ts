// The launcher does not depend on the agent, so a script that records what it was given stands in for one here.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { DRIVERS } from '../../../src/agents/drivers';
import { newSigningKey, signerFor } from '../../../src/agents/signing';
import { createAgentTerminal } from '../../../src/agents/terminal/agent-terminal';
import { TerminalHandle } from '../../../src/agents/terminal/handle';
import { handoverFor } from '../../../src/agents/terminal/handover';
import { quote } from '../../../src/agents/terminal/posix-launcher';
import { createSandbox } from '../../support/sandbox';
import { createTerminals, startTerminal } from '../../support/terminal';
import { waitFor } from '../../support/wait';

const RECORDER = `#!/usr/bin/env node
require('fs').appendFileSync('calls', JSON.stringify({ args: process.argv.slice(2), env: process.env }) + '\\n');
`;
const handleV1 = JSON.parse(readFileSync(join(import.meta.dirname, 'fixtures', 'handle-v1.json'), 'utf8'));

describe('the terminal launcher', () => {
  let box;
  let terminals;

  beforeEach(() => {
    box = createSandbox({ git: false, files: { 'agent.cjs': RECORDER } });
    chmodSync(join(box.project, 'agent.cjs'), 0o755);
    Object.assign(box.env, { prompt: 'mine', code: 'mine', job: 'mine' });
    terminals = createTerminals(box.env);
  });
  afterEach(async () => {
    await terminals.closeAll();
    box.remove();
  });

  const calls = () => readFileSync(join(box.project, 'calls'), 'utf8').trim().split('\n').map(JSON.parse);
  const slotIn = (folder, more = {}) =>
    createAgentTerminal({
      signer: Promise.resolve(signerFor(newSigningKey())),
      folder,
      env: box.env,
      terminals,
      onStateChange() {},
      onTypedTurn() {},
      onError() {},
      ...more,
    });
  const request = (task, args = []) => ({
    agent: { id: 'codex', name: 'Codex', executable: join(box.project, 'agent.cjs') },
    ...{ cwd: box.project, task, context: null, slashCommand: false, resume: null, args },
  });

  it("runs once, with the user's arguments and environment as they are", async () => {
    const args = ['--profile', "it's ${env:HOME} $(id)", ''];
    await slotIn(box.home).run(request('two\r\nlines\n\n', args));
    await startTerminal(terminals.last().command, box.env).closed;

    const [call, ...repeats] = calls();
    assert.deepEqual(repeats, []);
    assert.deepEqual(call.args, [...args, '--no-daemon', '--', 'two\r\nlines\n\n']);
    const { PWD, SHLVL, _, ...env } = call.env;
    assert.deepEqual(env, box.env);
  });

  it('uses the temporary folder when the state folder cannot be written', async () => {
    const slot = slotIn(join(box.project, 'agent.cjs', 'state'));
    await slot.run(request('still arrives'));
    assert.equal(calls()[0].args.at(-1), 'still arrives');
    await slot.close();
    assert.deepEqual(readdirSync(box.env.TMPDIR), []);
  });

  it('fails with the cause when the terminal does not start', async () => {
    const dead = { closed: Promise.resolve(undefined), show() {}, dispose() {} };
    const outcome = await slotIn(box.home, { terminals: { open: () => dead } }).run(request('lost?'));
    assert.match(outcome.error, /The terminal did not start Codex/);
  });

  it('removes the folders of launches abandoned long ago, and no others', async () => {
    const [old, recent] = ['old', 'recent'].map((name) => join(box.home, 'runs', `promptpilot-${name}`));
    for (const folder of [old, recent]) mkdirSync(folder, { recursive: true });
    utimesSync(old, 0, 0);
    await slotIn(box.home).run(request('tidy up'));
    await waitFor('the old folder to go', () => !existsSync(old));
    assert.ok(existsSync(recent));
  });

  it('leaves alone a process that has since taken the number of a launch', async () => {
    const bystander = terminals.open('', { shellPath: '/bin/sh', shellArgs: ['-c', 'read _'], cwd: box.project });
    const pid = `${bystander.pid}\n`;
    box.write({ 'launcher.pid': pid, 'agent.pid': pid }, join(box.home, `promptpilot-${handleV1.start.id}`));
    const slot = slotIn(box.home);
    assert.equal((await slot.reattach(TerminalHandle.parse({ ...handleV1, parent: box.home }))).status, 'interrupted');
    await slot.close();
    assert.ok(process.kill(bystander.pid, 0));
  });

  it('opens a version 1 handle whole, also when its files are gone', async () => {
    const { channel, ...stored } = TerminalHandle.parse(handleV1);
    assert.deepEqual([stored, 'problem' in channel], [handleV1, true]);
    const format2 = TerminalHandle.parse({ ...handleV1, channel: { stamp: 'a', isBare: true } });
    assert.deepEqual(format2.channel, { stamp: 'a', waitsForChannel: true });
    assert.equal(
      (await slotIn(box.home).reattach(TerminalHandle.parse({ ...handleV1, parent: box.home }))).status,
      'interrupted',
    );
  });

  it('quotes any text as one word that holds no editor variable', () => {
    const unit = fc.constantFrom(...'$${}\'"\\`!* \né');
    const words = fc.sample(fc.string({ unit }), { seed: 1, numRuns: 300 });
    const line = `printf '%s\\0' ${words.map(quote).join(' ')}`;
    assert.ok(!line.includes('${'));
    assert.deepEqual(execFileSync('/bin/sh', ['-c', line], { encoding: 'utf8' }).split('\0'), [...words, '']);
  });

  it('keeps out of an argument what would not fit or would freeze the editor', () => {
    const inArgument = ['word '.repeat(24_000), '漢'.repeat(34_000), 'a'.repeat(10_000)];
    const byFile = ['word '.repeat(24_001), 'a'.repeat(10_001), `${'a'.repeat(9000)} `.repeat(2), 'a\0b'];
    for (const message of inArgument) assert.equal(handoverFor(message, DRIVERS.codex), 'argument');
    for (const message of byFile) assert.equal(handoverFor(message, DRIVERS.codex), 'mention');
  });
});
