import assert from 'node:assert/strict';
import { mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { findKeys } from '../../src/models/keys';
import { chooseNormalizer } from '../../src/routing/normalizer';
import { addConstraint } from '../../src/session/constraints';
import { contextFor } from '../../src/session/context';
import { bootstrap, checkpoint, newSession, restart } from '../../src/session/handoff/commands';
import { parseHandoff } from '../../src/session/handoff/parse';
import { emptySession, Session } from '../../src/session/session';
import { logFolder } from '../../src/telemetry/log/files';
import { jsonStore } from '../../src/workspace/json-store';
import { DEFAULT_SHARED_SETTINGS } from '../../src/workspace/shared-settings';
import { AGENT_KEY, createSandbox } from '../support/sandbox';
import { startModel } from '../support/scripted-model';
import { withTurn } from './turns';

const RULE = 'keep the `public_*` API <as is>';
const PROSE = '## Goal\nRetry safely\n## Decisions made\n- Back off\n## Open items\n- Add jitter';
const BY_HAND =
  'Goal: Ship it\n\nDecisions:\n- Use SQL\n\nTODO:\n- Docs\n- Paging\n\nNon-goals:\n- Mobile\n\nNotes: ask support';

describe('session commands', () => {
  let sandbox, model, options, withModel, store;
  beforeEach(async () => {
    sandbox = createSandbox({ git: false });
    model = await startModel();
    const stateFolder = join(sandbox.home, 'state');
    store = jsonStore({
      path: join(stateFolder, 'session.json'),
      schema: Session,
      empty: emptySession,
      warn: assert.fail,
    });
    const { signal } = new AbortController();
    const settings = DEFAULT_SHARED_SETTINGS;
    options = { store, folder: sandbox.project, stateFolder, settings, transport: null, timeoutSeconds: 30, signal };
    const env = { ...sandbox.env, ANTHROPIC_API_KEY: AGENT_KEY, ANTHROPIC_BASE_URL: model.url };
    const choice = { name: 'slm-anthropic-v2', model: null, baseUrl: null, timeoutSeconds: null };
    const { transport } = await chooseNormalizer(choice, {
      keys: await findKeys({ env }),
      env,
      agents: [],
      editorModel: null,
    });
    withModel = { ...options, transport };
    const lastMessage = 'Set API_KEY=abc123def. Option 1 or 2?';
    await turn('Fixed the retry delay', { files: ['src/retry.ts'], lastMessage, contextTokens: 120_000 });
    await store.update((session) => addConstraint(session, RULE));
  });
  afterEach(() => {
    model.close();
    sandbox.remove();
  });

  const turn = (summary, more) => store.update((session) => withTurn(session, summary, more));
  const text = (name = 'handoff.md') => readFileSync(join(sandbox.project, name), 'utf8');
  const written = (name) => parseHandoff(text(name)).handoff;
  const nextContext = async () => contextFor(await store.read(), { agent: 'claude', resumed: false });

  it('takes the prose from the model, and files and constraints from the record', async () => {
    model.scriptSmall({ text: `${PROSE}\n## Files touched\n- invented.ts\n## Constraints\n- invented rule` });
    const report = await checkpoint({ ...withModel, to: 'notes/next.md' });
    assert.deepEqual(written('notes/next.md'), {
      goal: 'Retry safely',
      decisions: ['Back off'],
      files: ['src/retry.ts'],
      openItems: ['Add jitter'],
      constraints: [RULE],
      extras: [],
    });
    assert.match(model.smallRequests[0].userText, /Fixed the retry delay.*API_KEY=\[redacted\]/s);
    assert.ok(report.costUsd > 0);
    assert.equal((await store.read()).threads.claude, 'claude-thread');
  });

  const faults = { 'is out of quota': { status: 402 }, 'talks instead': { text: 'Sure!' }, stalls: { stall: true } };
  for (const [fault, reply] of Object.entries(faults)) {
    it(`builds from the records when the model ${fault}`, async () => {
      await turn('Add jitter', { status: 'interrupted' });
      model.scriptSmall(reply);
      const { lines } = await checkpoint({ ...withModel, timeoutSeconds: reply.stall ? 0.3 : 30 });
      assert.match(lines.join('\n'), /Built from the records, because the small model failed: \w/);
      assert.deepEqual(written(), {
        goal: 'Fixed the retry delay',
        decisions: ['Fixed the retry delay'],
        files: ['src/retry.ts'],
        openItems: ['Not finished (interrupted): Add jitter'],
        constraints: [RULE],
        extras: [{ title: 'Latest reply', text: 'Set API_KEY=[redacted] Option 1 or 2?' }],
      });
    });
  }

  it('restarts: ends the thread, keeps the work, reports and logs', async () => {
    const report = await restart(options);
    const context = await nextContext();
    assert.deepEqual((await store.read()).threads, {});
    for (const part of [RULE, 'Fixed the retry delay', 'src/retry.ts', 'Option 1 or 2?'])
      assert.ok(context.includes(part));
    assert.equal(report.lines[0], 'Session: 1 turn · $0.25 at API prices · 2.0 s');
    assert.deepEqual([report.tokensBefore, report.tokensAfter], [120_000, Math.ceil(context.length / 4)]);
    assert.ok(report.kept.includes('1 constraint'));
    assert.match(report.leftBehind[0], /thread/);
    const log = logFolder(options.stateFolder);
    const event = JSON.parse(readFileSync(join(log, readdirSync(log)[0]), 'utf8'));
    assert.deepEqual([event.action, event.turns, event.tokensBefore], ['restart', 1, 120_000]);
  });

  it('bootstraps with no model call, and hands all of the file to the next turn', async () => {
    sandbox.write({ 'old.md': BY_HAND });
    const report = await bootstrap({ ...withModel, from: 'old.md' });
    assert.match(await nextContext(), /Ship it.*Use SQL.*ask support.*Docs.*Paging.*do not do: Mobile/s);
    assert.doesNotMatch(await nextContext(), /retry|public/);
    assert.ok(report.lines.includes('Missing from old.md: Files touched.'));
    assert.ok(report.leftBehind.includes(`The constraint "${RULE}"`));
    assert.equal(model.smallRequests.length, 0);
  });

  it('appends, so that a resumed thread gets the file too, and appending twice changes nothing', async () => {
    sandbox.write({ 'handoff.md': BY_HAND });
    await bootstrap({ ...options, append: true });
    const session = await store.read();
    assert.deepEqual(session.constraints, [RULE, 'Out of scope, do not do: Mobile']);
    assert.match(contextFor(session, { agent: 'claude', resumed: true }), /Ship it/);
    await bootstrap({ ...options, append: true });
    assert.deepEqual(await store.read(), session);
  });

  it('carries constraints past the standing limit, through a restart too', async () => {
    const rules = Array.from({ length: 60 }, (_, index) => `Never touch m${index}/`);
    sandbox.write({ 'handoff.md': `Goal: Ship it\nConstraints:\n${rules.join('\n')}` });
    assert.match((await bootstrap(options)).lines.join('\n'), /no room for 10 constraints/);
    await restart(options);
    assert.deepEqual((await nextContext()).match(/Never touch .*/g), rules);
  });

  it('reads 1 MB, and refuses other files with the cause, leaving the session', async () => {
    const before = await store.read();
    sandbox.write({ big: 'x'.repeat(2 ** 21 + 1), wide: Buffer.from('\uFEFF## Goal\nx', 'utf16le'), readme: '# Tool' });
    const causes = {
      big: /at most 2 MB/,
      wide: /not UTF-8/,
      readme: /no Goal/,
      gone: /no such file/,
      '.': /not a file/,
    };
    for (const [from, cause] of Object.entries(causes)) await assert.rejects(bootstrap({ ...options, from }), cause);
    assert.deepEqual(await store.read(), before);

    const decisions = Array.from({ length: 10_000 }, (_, index) => `- ${index} ${'word '.repeat(20)}end`).join('\n');
    sandbox.write({ 'handoff.md': `## Goal\nShip it\n## Decisions\n${decisions}` });
    assert.match((await bootstrap(options)).lines.join('\n'), /more than its model can take/);
    assert.ok((await nextContext()).includes(decisions));
    const forCodex = contextFor(await store.read(), { agent: 'codex', resumed: false });
    assert.ok(forCodex.includes(decisions));
  });

  it('keeps what a person wrote through any number of restarts, and stops growing', async () => {
    sandbox.write({ 'handoff.md': BY_HAND });
    await bootstrap(options);
    const sizes = [];
    for (let round = 100; round < 112; round++) {
      await store.update((start) =>
        Array.from({ length: 30 }, (_, index) => `${round}-${index + 10}`).reduce(
          (session, name) => withTurn(session, `Step ${name}`, { files: [`${name}.ts`], lastMessage: name }),
          start,
        ),
      );
      const { leftBehind } = await restart(options);
      sizes.push(text().length);
      if (round === 111) assert.ok(leftBehind.includes('The oldest 30 decisions of the handoff'));
    }
    assert.equal(sizes.at(-1), sizes.at(-4));
    assert.match(text(), /Ship it.*Use SQL.*Step 111-39.*Docs.*Mobile.*ask support/s);
    assert.deepEqual(readdirSync(sandbox.project).sort(), ['handoff.kept-1.md', 'handoff.md']);
  });

  it('keeps an earlier handoff that the model leaves out, except items that it marks as done', async () => {
    sandbox.write({ 'handoff.md': BY_HAND });
    await bootstrap(options);
    for (const goal of ['Write docs', 'Retry safely']) {
      await turn(goal);
      model.scriptSmall({ text: `${PROSE.replace('Retry safely', goal)}\n## Already done\n- Docs` });
      const { leftBehind } = await restart(withModel);
      assert.equal(
        leftBehind.some((line) => line.includes('open item "Docs"')),
        goal === 'Write docs',
      );
    }
    const { goal, decisions, openItems } = written();
    assert.equal(goal, 'Ship it\n\nMost recently: Retry safely');
    assert.deepEqual(
      [decisions, openItems],
      [
        ['Use SQL', 'Back off'],
        ['Paging', 'Add jitter'],
      ],
    );
  });

  it('keeps a copy of a foreign file, an edited one and that of another session, but not of its own', async () => {
    const copies = [];
    const save = async () => copies.push((await checkpoint(options)).keptCopy);
    sandbox.write({ 'handoff.md': 'Someone else’s' });
    await save();
    await turn('Two');
    await save();
    const edited = `${text()}\nMy note`;
    sandbox.write({ 'handoff.md': edited });
    await save();
    const earlier = text();
    await newSession(options);
    await turn('Other work');
    await save();
    assert.deepEqual(
      copies.map((path) => path && readFileSync(path, 'utf8')),
      ['Someone else’s', null, edited, earlier],
    );
  });

  it('writes through no link, and leaves the session as it was when it cannot write', async () => {
    const before = await store.read();
    sandbox.write({ target: 'precious', 'foreign.md': 'theirs' });
    const link = (name, target) => symlinkSync(join(sandbox.project, target), join(sandbox.project, name));
    link('handoff.md', 'target');
    link('dangling.md', 'absent');
    link('foreign.kept-1.md', 'target');
    mkdirSync(join(sandbox.project, 'folder'));
    await assert.rejects(restart(options), /symbolic link/);
    for (const to of ['dangling.md', 'folder', 'target/a.md']) {
      await assert.rejects(checkpoint({ ...options, to, clear: true }), /Cannot write .* The session is as it was/);
    }
    assert.deepEqual(await store.read(), before);
    await checkpoint({ ...options, to: 'foreign.md' });
    assert.deepEqual([text('target'), text('foreign.kept-2.md')], ['precious', 'theirs']);
    assert.ok(!readdirSync(sandbox.project).includes('absent'));
  });

  it('loses no turn or constraint that arrives while the model is writing', async () => {
    model.scriptSmall(async () => {
      await turn('Late turn', { files: ['late.ts'] });
      await store.update((session) => addConstraint(session, 'late rule'));
      return { text: PROSE };
    });
    await restart(withModel);
    for (const result of [text(), await nextContext()]) assert.match(result, /Late turn.*late\.ts.*late rule/s);
  });

  it('writes nothing when it is cancelled or the session is replaced meanwhile', async () => {
    const controller = new AbortController();
    model.scriptSmall(() => controller.abort() ?? { stall: true });
    await assert.rejects(restart({ ...withModel, signal: controller.signal }), { name: 'AbortError' });
    model.scriptSmall(() => newSession(options).then(() => ({ text: PROSE })));
    await assert.rejects(restart(withModel), /replaced the session/);
    assert.deepEqual(readdirSync(sandbox.project), []);
  });

  it('clears on request, and then has nothing to write over the file', async () => {
    await checkpoint({ ...options, clear: true });
    assert.equal(await nextContext(), null);
    await assert.rejects(checkpoint(options), /nothing to hand off/);
    assert.deepEqual(written().constraints, [RULE]);
  });
});
