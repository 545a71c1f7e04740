import assert from 'node:assert/strict';
import { mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { findKeys } from '../../src/models/keys';
import { chooseNormalizer } from '../../src/routing/normalizer';
import { addTyped } from '../../src/session/constraints/edits';
import { standingIn } from '../../src/session/constraints/standing';
import { contextFor } from '../../src/session/context';
import { bootstrap, checkpoint, newSession, restart } from '../../src/session/handoff/commands';
import { parseHandoff } from '../../src/session/handoff/parse';
import { listSessions } from '../../src/session/history';
import { historyOf } from '../../src/session/memory';
import { currentId, readSession, updateSession } from '../../src/session/store';
import { resumable } from '../../src/session/threads';
import { logFolder } from '../../src/telemetry/log/files';
import { exchangeReader } from '../../src/turn/exchange';
import { AGENT_KEY } from '../support/sandbox';
import { startModel } from '../support/scripted-model';
import { createProject } from '../turn/project';
import { withTurn } from './turns';

const RULE = 'keep the `public_*` API <as is>';
const PROSE = '## Goal\nRetry safely\n## Decisions made\n- Back off\n## Open items\n- Add jitter';
const BY_HAND =
  'Goal: Ship it\n\nDecisions:\n- Use SQL\n\nTODO:\n- Docs\n- Paging\n\nNon-goals:\n- Mobile\n\nNotes: ask support';

const ASKED = 'Asked: “Fix the retry delay” Answered: “Set API_KEY=[redacted] Option 1 or 2?”';
const VERDICT = { title: 'Verdict on the latest turn that changed code', text: 'not checked' };
const QUESTION = 'The latest reply asks: “Set API_KEY=[redacted] Option 1 or 2?”';

describe('session commands', () => {
  let sandbox, model, transport, store;
  beforeEach(async () => {
    sandbox = createProject();
    ({ store } = sandbox);
    model = await startModel();
    const env = { ...sandbox.env, ANTHROPIC_API_KEY: AGENT_KEY, ANTHROPIC_BASE_URL: model.url };
    const choice = { name: 'slm-anthropic-v2', model: null, baseUrl: null, timeoutSeconds: null };
    ({ transport } = await chooseNormalizer(choice, {
      keys: await findKeys({ env }),
      env,
      agents: [],
      editorModel: null,
    }));
    await sandbox.play('Fix the retry delay', {
      work: () => sandbox.write({ 'src/retry.ts': 'fixed' }),
      outcome: { lastMessage: 'Set API_KEY=abc123def. Option 1 or 2?', contextTokens: 120_000 },
    });
    await addRule(RULE);
  });
  afterEach(() => {
    model.close();
    sandbox.remove();
  });

  /** For the session that is current now. */
  function options(more = {}) {
    const sessionId = currentId(store);
    const usual = { transport: null, timeoutSeconds: 30, signal: new AbortController().signal };
    return { ...sandbox.checkout, sessionId, readExchange: exchangeReader(store, sessionId), ...usual, ...more };
  }
  const withModel = (more = {}) => options({ transport, ...more });
  const session = () => readSession(store, currentId(store));
  const addRule = (words) => addTyped({ ...options(), root: sandbox.project, cwd: sandbox.project }, words, 'session');
  const turn = (prompt, lastMessage = 'Done.') => sandbox.play(prompt, { outcome: { lastMessage } });
  const unfinished = (prompt, status = 'failed') => sandbox.play(prompt, { outcome: { status, lastMessage: null } });
  const text = (name = 'handoff.md') => readFileSync(join(sandbox.project, name), 'utf8');
  const written = (name) => parseHandoff(text(name)).handoff;
  function nextContext(thread = null) {
    const own = standingIn(session()).map((each) => each.text);
    const inForce = { own, unaccepted: [], stated: [], lifted: [] };
    return contextFor({ session: session(), thread, inForce, readExchange: options().readExchange }).text;
  }

  it('takes the prose from the model, and files and constraints from the record', async () => {
    model.scriptSmall({ text: `${PROSE}\n## Files touched\n- invented.ts\n## Constraints\n- invented rule` });
    const report = await checkpoint(withModel({ to: 'notes/next.md' }));
    assert.deepEqual(written('notes/next.md'), {
      goal: 'Retry safely',
      decisions: ['Back off'],
      files: ['src/retry.ts'],
      openItems: ['Add jitter', QUESTION],
      constraints: [RULE],
      extras: [VERDICT, { title: 'Latest reply', text: 'Set API_KEY=[redacted] Option 1 or 2?' }],
    });
    assert.ok(model.smallRequests[0].userText.includes(ASKED));
    assert.doesNotMatch(model.smallRequests[0].raw, /abc123def/);
    assert.ok(report.costUsd > 0);
    assert.equal(resumable(session(), 'claude').length, 1);
  });

  it('says in a handoff and in the history how the latest change was checked, and drops the verdict before it', async () => {
    const ending = (verdict) => updateSession(store, currentId(store), (each) => withTurn(each, 'Change', { verdict }));
    await ending('checks failed: npm test');
    await restart(options());
    assert.match(text(), /checks failed: npm test/);
    await ending('checks passed: npm test');
    await ending(undefined);
    await restart(options());
    assert.match(text(), /checks passed: npm test/);
    assert.doesNotMatch(text(), /checks failed/);
    assert.equal((await listSessions(store))[0].verdict, 'checks passed: npm test');
  });

  const faults = { 'is out of quota': { status: 402 }, 'talks instead': { text: 'Sure!' }, stalls: { stall: true } };
  for (const [fault, reply] of Object.entries(faults)) {
    it(`builds from the records when the model ${fault}`, async () => {
      await unfinished('Add jitter', 'interrupted');
      model.scriptSmall(reply);
      const { lines } = await checkpoint(withModel({ timeoutSeconds: reply.stall ? 0.3 : 30 }));
      assert.match(lines.join('\n'), /Built from the records, because the small model failed: \w/);
      assert.deepEqual(written(), {
        goal: '',
        decisions: [],
        files: ['src/retry.ts'],
        openItems: ['Not finished (interrupted): “Add jitter”'],
        constraints: [RULE],
        extras: [
          { title: 'Asked and answered', text: `- ${ASKED}\n- Asked: “Add jitter” (interrupted)` },
          VERDICT,
          { title: 'Latest reply', text: 'Set API_KEY=[redacted] Option 1 or 2?' },
        ],
      });
    });
  }

  it('with no model, quotes what was asked and answered, and guesses at nothing', async () => {
    await turn('How does login work?', 'Through a cookie.');
    await turn('Move sessions to Redis', 'That needs a new server, so I advise against it.');
    await turn('Delete the audit log', 'I did not delete it: the law requires it.');
    await unfinished('Add jitter to the delay');
    await turn('Please add the jitter to the delay again');
    await unfinished('Add paging', 'interrupted');
    await turn(
      'continue',
      'Why was it slow? An index was missing.\n\n```\na ?\n\nb?\n```\n\n**Which page size?**\n\n1. 20\n2. 50',
    );
    await restart(options());
    const { goal, decisions, openItems, extras } = written();
    assert.deepEqual([goal, decisions, openItems], ['', [], ['The latest reply asks: “Which page size?”']]);
    assert.match(
      extras[0].text,
      /^- Asked: “Delete the audit log” Answered: “I did not delete it: the law requires it\.”$/m,
    );
    assert.doesNotMatch(nextContext(), /Goal|Decisions made|Not finished/);
  });

  it('looks again at what an earlier restart left open', async () => {
    const openAfterRestart = async () => (await restart(options())) && written().openItems;
    assert.deepEqual(await openAfterRestart(), [QUESTION]);
    await unfinished('Add paging');
    assert.deepEqual(await openAfterRestart(), ['Not finished (failed): “Add paging”']);
    await turn('Split the list into pages');
    assert.match((await openAfterRestart()).join(), /^Not finished in its own turn .* may have done it: “Add paging”$/);
    await turn('Add paging');
    assert.deepEqual(await openAfterRestart(), []);
    assert.equal(text().match(/^- Asked/gm).length, 4);
  });

  it('masks a secret wherever it is repeated without its label', async () => {
    const prompt = `Log in. ${'It is slow. '.repeat(40)}password: hunter22x\n${'Be patient. '.repeat(40)}`;
    await sandbox.play(prompt, { source: 'editor' });
    await turn('Try the other server', 'hunter22x was refused. Is hunter22x still right?');
    model.scriptSmall({ status: 500 });
    const report = await restart(withModel());
    for (const result of [text(), nextContext(), report.kept.join(), model.smallRequests[0].raw]) {
      assert.match(result, /\[redacted\] was refused/);
      assert.doesNotMatch(result, /hunter22x/);
    }
  });

  it('restarts: ends the thread, keeps the work, reports and logs', async () => {
    const report = await restart(options());
    const context = nextContext();
    assert.deepEqual(resumable(session(), 'claude'), []);
    for (const part of [RULE, 'User: Fix the retry delay', 'src/retry.ts', 'Option 1 or 2?'])
      assert.ok(context.includes(part));
    assert.match(report.lines[0], /^Session: 1 turn · \$0\.0010 at API prices · /);
    assert.deepEqual([report.tokensBefore, report.tokensAfter], [120_000, Math.ceil(Buffer.byteLength(context) / 4)]);
    assert.deepEqual(report.kept, [
      `Constraint: ${RULE}`,
      `Open item: ${QUESTION}`,
      ASKED,
      'Files: src/retry.ts',
      `Section: ${VERDICT.title}`,
      'The latest turns, word for word',
    ]);
    assert.match(historyOf(session()).at(-1), /^Fix the retry delay/);
    assert.match(report.leftBehind[0], /thread/);
    const log = logFolder(store.stateFolder);
    const event = JSON.parse(
      readFileSync(join(log, readdirSync(log).at(-1)), 'utf8')
        .trim()
        .split('\n')
        .at(-1),
    );
    assert.deepEqual([event.action, event.turns, event.tokensBefore], ['restart', 1, 120_000]);
  });

  it('bootstraps with no model call, and hands all of the file to the next turn', async () => {
    sandbox.write({ 'old.md': BY_HAND });
    const report = await bootstrap(withModel({ from: 'old.md' }));
    assert.match(nextContext(), /Ship it.*Use SQL.*ask support.*Docs.*Paging.*do not do: Mobile/s);
    assert.doesNotMatch(nextContext(), /retry|public/);
    assert.ok(report.lines.includes('Missing from old.md: Files touched.'));
    assert.ok(report.leftBehind.includes(`The constraint "${RULE}"`));
    assert.equal(model.smallRequests.length, 0);
  });

  it('appends, so that a resumed thread gets the file too, and appending twice changes nothing', async () => {
    sandbox.write({ 'handoff.md': BY_HAND });
    await bootstrap(options({ append: true }));
    const once = session();
    assert.deepEqual(
      standingIn(once).map((each) => each.text),
      [RULE, 'Out of scope, do not do: Mobile'],
    );
    assert.match(nextContext(once.threads[0]), /Ship it/);
    await bootstrap(options({ append: true }));
    assert.deepEqual(session(), once);
  });

  it('carries constraints past the standing limit, through a restart too', async () => {
    const rules = Array.from({ length: 60 }, (_, index) => `Never touch m${index}/`);
    sandbox.write({ 'handoff.md': `Goal: Ship it\nConstraints:\n${rules.join('\n')}` });
    assert.match((await bootstrap(options())).lines.join('\n'), /no room for 10 constraints/);
    await restart(options());
    assert.deepEqual(nextContext().match(/Never touch .*/g), rules);
  });

  it('reads 1 MB, and refuses other files with the cause, leaving the session', async () => {
    const before = session();
    sandbox.write({ big: 'x'.repeat(2 ** 21 + 1), wide: Buffer.from('\uFEFF## Goal\nx', 'utf16le'), readme: '# Tool' });
    const causes = {
      big: /at most 2 MB/,
      wide: /not UTF-8/,
      readme: /no Goal/,
      gone: /no such file/,
      '.': /not a file/,
    };
    for (const [from, cause] of Object.entries(causes)) await assert.rejects(bootstrap(options({ from })), cause);
    assert.deepEqual(session(), before);

    const decisions = Array.from({ length: 10_000 }, (_, index) => `- ${index} ${'word '.repeat(20)}end`).join('\n');
    sandbox.write({ 'handoff.md': `## Goal\nShip it\n## Decisions\n${decisions}` });
    assert.match((await bootstrap(options())).lines.join('\n'), /more than its model can take/);
    assert.ok(nextContext().includes(decisions));
  });

  it('keeps what a person wrote through any number of restarts, and stops growing', async () => {
    sandbox.write({ 'handoff.md': BY_HAND });
    await bootstrap(options());
    const sizes = [];
    for (let round = 100; round < 112; round++) {
      await updateSession(store, currentId(store), (start) =>
        Array.from({ length: 30 }, (_, index) => `${round}-${index + 10}`).reduce(
          (session, name) => withTurn(session, `Step ${name}`, { files: [`${name}.ts`], lastMessage: name }),
          start,
        ),
      );
      const { leftBehind } = await restart(options());
      sizes.push(text().length);
      if (round === 111) assert.ok(leftBehind.includes('The oldest 30 quoted turns of the handoff'));
    }
    assert.equal(sizes.at(-1), sizes.at(-4));
    assert.match(text(), /Ship it.*Use SQL.*Docs.*Mobile.*ask support.*Step 111-39/s);
    assert.deepEqual(readdirSync(sandbox.project).sort(), ['handoff.kept-1.md', 'handoff.md', 'src']);
  });

  it('keeps an earlier handoff that the model leaves out, except items that it marks as done', async () => {
    sandbox.write({ 'handoff.md': BY_HAND });
    await bootstrap(options());
    for (const goal of ['Write docs', 'Retry safely']) {
      await turn(goal);
      model.scriptSmall({ text: `${PROSE.replace('Retry safely', goal)}\n## Already done\n- Docs` });
      const { leftBehind } = await restart(withModel());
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
    const save = async () => copies.push((await checkpoint(options())).keptCopy);
    sandbox.write({ 'handoff.md': 'Someone else’s' });
    await save();
    await turn('Two');
    await save();
    const edited = `${text()}\nMy note`;
    sandbox.write({ 'handoff.md': edited });
    await save();
    const earlier = text();
    await newSession(options());
    await turn('Other work');
    await save();
    assert.deepEqual(
      copies.map((path) => path && readFileSync(path, 'utf8')),
      ['Someone else’s', null, edited, earlier],
    );
  });

  it('writes through no link, and leaves the session as it was when it cannot write', async () => {
    const before = session();
    sandbox.write({ target: 'precious', 'foreign.md': 'theirs' });
    const link = (name, target) => symlinkSync(join(sandbox.project, target), join(sandbox.project, name));
    link('handoff.md', 'target');
    link('dangling.md', 'absent');
    link('foreign.kept-1.md', 'target');
    mkdirSync(join(sandbox.project, 'folder'));
    await assert.rejects(restart(options()), /symbolic link/);
    for (const to of ['dangling.md', 'folder', 'target/a.md']) {
      await assert.rejects(checkpoint(options({ to, clear: true })), /Cannot write .* The session is as it was/);
    }
    assert.deepEqual(session(), before);
    await checkpoint(options({ to: 'foreign.md' }));
    assert.deepEqual([text('target'), text('foreign.kept-2.md')], ['precious', 'theirs']);
    assert.ok(!readdirSync(sandbox.project).includes('absent'));
  });

  it('loses no turn or constraint that arrives while the model is writing', async () => {
    model.scriptSmall(async () => {
      await sandbox.play('Late turn', { work: () => sandbox.write({ 'late.ts': '' }) });
      await addRule('late rule');
      return { text: PROSE };
    });
    await restart(withModel());
    for (const result of [text(), nextContext()]) {
      for (const part of ['Late turn', 'late.ts', 'late rule']) assert.ok(result.includes(part), part);
    }
  });

  it('writes nothing when it is cancelled', async () => {
    const controller = new AbortController();
    model.scriptSmall(() => controller.abort() ?? { stall: true });
    await assert.rejects(restart(withModel({ signal: controller.signal })), { name: 'AbortError' });
    assert.deepEqual(readdirSync(sandbox.project), ['src']);
  });

  it('leaves alone a session that was started while the model was writing', async () => {
    const restarted = currentId(store);
    model.scriptSmall(() => newSession(options()).then(() => ({ text: PROSE })));
    await restart(withModel());
    assert.equal(session().handoff, null);
    assert.equal(readSession(store, restarted).handoff.content.goal, 'Retry safely');
  });

  it('clears on request, and then has nothing to write over the file', async () => {
    await checkpoint(options({ clear: true }));
    assert.equal(nextContext(), null);
    await assert.rejects(checkpoint(options()), /nothing to hand off/);
    assert.deepEqual(written().constraints, [RULE]);
  });
});
