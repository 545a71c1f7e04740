import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { addConstraint, adoptConstraints, dropConstraint, editConstraint } from '../../src/session/constraints';
import { backgroundOf, contextFor, contextForHistory } from '../../src/session/context';
import { adoptHandoff } from '../../src/session/handoff/compose';
import { EMPTY_HANDOFF } from '../../src/session/handoff/content';
import { historyOf, sessionAdvice, threadToResume } from '../../src/session/memory';
import { emptySession, Session } from '../../src/session/session';
import { withTurn } from './turns';

const codex = { thread: { agent: 'codex', id: 'codex-thread' } };
const fresh = (session, agent = 'codex') => contextFor(session, { agent, resumed: false });
const resumed = (session, agent = 'claude') => contextFor(session, { agent, resumed: true });

describe('session memory', () => {
  it('is no larger at turn 1,000 than at turn 50, apart from its counters', () => {
    let session = addConstraint(emptySession(), 'keep the public API');
    const sizes = {};
    for (let turn = 1; turn <= 1000; turn++) {
      const name = String(turn).padStart(4, '0');
      session = withTurn(session, `Did step ${name}`, { files: [`src/${name}.ts`], lastMessage: `Reply ${name}` });
      sizes[turn] = [JSON.stringify({ ...session, totals: null }).length, fresh(session).length];
    }
    assert.deepEqual(sizes[1000], sizes[50]);
    assert.equal(session.totals.turns, 1000);
    assert.equal(historyOf(session).length, 8);
    assert.equal(historyOf(session).at(-1), 'Did step 1000. Files: src/1000.ts');
    assert.match(fresh(session), /- keep the public API\n/);
  });

  it('keeps a huge turn to one short line, without its secrets', () => {
    const files = Array.from({ length: 100_000 }, (_, index) => `f${index}`);
    const session = withTurn(emptySession(), `Ran with --token=abc123\n${'😀'.repeat(500_000)}`, { files });
    const [line] = historyOf(session);
    assert.match(line, /^Ran with --token=\[redacted\] (😀)+… Files: f0, .*f7 and 99992 more$/u);
    assert.ok(JSON.stringify(session).length < 2000);
  });

  it('leaves constraints out of a record, so that they end with their task or their retirement', () => {
    const records = {
      "Fix the delay. Don't touch migrations. Don't commit yet.": 'Fix the delay.',
      "fix the parser, but don't commit yet, then add a test": 'fix the parser, then add a test',
      'Added paging without changing the API': 'Added paging',
      "Don't push. Rename it (keep the old name working)": 'Rename it',
      "why is it slow? don't fix it": 'why is it slow?',
      'never push': 'Stated a constraint',
      "Fixed uploads that don't finish": "Fixed uploads that don't finish",
    };
    for (const [summary, line] of Object.entries(records)) {
      assert.deepEqual(historyOf(withTurn(emptySession(), summary)), [line]);
    }
  });

  it('carries the latest message verbatim, and both ends of a long one', () => {
    const options = 'Two ways:\n\n1. `retry()`\n2.   *wait*\n\nWhich?';
    assert.ok(fresh(withTurn(emptySession(), 'Asked', { lastMessage: options })).includes(options));
    const { lastMessage } = withTurn(emptySession(), 'Asked', { lastMessage: `Start${'😀'.repeat(50_000)}${options}` });
    assert.ok(lastMessage.startsWith('Start') && lastMessage.endsWith(options) && lastMessage.length < 4100);
    assert.match(lastMessage, /characters left out/);
    assert.ok(lastMessage.isWellFormed());
  });

  it('keeps the question when the turn that answered it failed', () => {
    const asked = withTurn(emptySession(), 'Asked', { lastMessage: 'Shall I?' });
    const failed = withTurn(asked, 'Said yes', { status: 'failed', thread: null });
    assert.equal(failed.lastMessage, 'Shall I?');
    assert.deepEqual(historyOf(failed), ['Asked', 'Said yes (failed)']);
  });

  it('resumes Claude Code and not Codex by default, and either on request', () => {
    const session = withTurn(withTurn(emptySession(), 'One'), 'Two', codex);
    const choices = (mode) => ['claude', 'codex'].map((agent) => threadToResume(session, agent, mode));
    assert.deepEqual(choices('auto'), ['claude-thread', null]);
    assert.deepEqual(choices('bounded'), [null, null]);
    assert.deepEqual(choices('native'), ['claude-thread', 'codex-thread']);
  });

  it('offers a new session after a pause and a restart for a heavy context', () => {
    const at = new Date('2026-03-02T09:00:00Z');
    const light = withTurn(emptySession(), 'One', { at });
    assert.equal(sessionAdvice(emptySession(), at), null);
    assert.equal(sessionAdvice(light, new Date('2026-03-02T12:59:00Z')), null);
    assert.match(sessionAdvice(light, new Date('2026-03-05T10:00:00Z')).message, /3 days ago/);
    const advice = sessionAdvice(withTurn(light, 'Two', { at, contextTokens: 123_456 }), at);
    assert.equal(advice.action, 'restart');
    assert.match(advice.message, /123,456 tokens/);
  });

  it('opens a version-1 session whole', () => {
    const stored = JSON.parse(readFileSync(join(import.meta.dirname, 'fixtures', 'session-v1.json'), 'utf8'));
    const session = Session.parse(stored);
    assert.deepEqual(session, stored);
    assert.equal(threadToResume(session, 'claude', 'auto'), '0b9f6c1e-52d4-4c0a-9d57-3f1e8a7b6c21');
    assert.match(
      resumed(session),
      /outside this thread:\n- Started on the CSV export \(interrupted\)\. Files: src\/export.ts\n/,
    );
  });
});

describe('the context block', () => {
  it('is absent when there is nothing to say', () => {
    assert.equal(fresh(emptySession()), null);
    assert.equal(resumed(withTurn(emptySession(), 'One', { lastMessage: 'Done' })), null);
    assert.equal(contextForHistory([]), null);
  });

  it('tells a resumed thread only what happened elsewhere, once, and always the constraints', () => {
    let session = withTurn(addConstraint(emptySession(), 'no new dependencies'), 'By Claude');
    session = withTurn(session, 'By Codex', codex);
    session = withTurn(session, 'By the small model', { thread: null, lastMessage: 'It is a mutex.' });
    assert.match(resumed(session), /thread:\n- By Codex\n- By the small model\n.*It is a mutex.*no new dependencies/s);
    assert.doesNotMatch(resumed(session), /By Claude/);
    assert.doesNotMatch(resumed(session, 'codex'), /By Claude|By Codex/);

    for (const turn of [{ carriedContext: false }, { status: 'failed' }]) {
      assert.match(resumed(withTurn(session, 'Without the block', turn)), /By Codex/);
    }
    session = withTurn(session, 'By Claude again');
    assert.doesNotMatch(resumed(session), /By |mutex/);
    assert.match(resumed(session), /no new dependencies/);
  });

  it('tells a resumed thread once that a constraint was lifted, and a thread that never had it nothing', () => {
    const told = withTurn(addConstraint(emptySession(), 'never push'), 'One');
    for (const session of [
      adoptConstraints(told, 'you can push now').session,
      dropConstraint(told, 'never push'),
      editConstraint(told, 'never push', 'keep main green'),
      withTurn(dropConstraint(told, 'never push'), 'Dropped while this ran', { constraints: ['never push'] }),
    ]) {
      assert.match(resumed(session), /has lifted:\n- never push/);
      assert.match(resumed(withTurn(session, 'Two', { status: 'failed' })), /has lifted/);
      for (const context of [fresh(session), resumed(session, 'codex'), resumed(withTurn(session, 'Two'))]) {
        assert.doesNotMatch(context ?? '', /never push/);
      }
    }
    assert.equal(resumed(backgroundOf(adoptConstraints(dropConstraint(told, 'never push'), 'Never push.'))), null);
  });

  it('gives each agent a long handoff whole once, and shortened after that', () => {
    const decisions = Array.from({ length: 3000 }, (_, index) => `Decision ${index}.`);
    const content = { ...EMPTY_HANDOFF, goal: 'Ship it', decisions, constraints: ['never push'] };
    const { session } = adoptHandoff(emptySession(), { content, source: '/p/handoff.md', generated: [] });
    const isWhole = (context) => decisions.every((decision) => context.includes(decision));
    assert.ok(isWhole(fresh(withTurn(session, 'Logged out', { ...codex, status: 'failed' }))));
    const later = withTurn(session, 'One', codex);
    assert.ok(fresh(later).length < 13_000);
    assert.match(fresh(later), /shortened from \/p\/handoff.md.*Ship it.*never push/s);
    assert.doesNotMatch(resumed(later, 'codex'), /Ship it/);
    assert.ok(isWhole(fresh(later, 'claude')));
  });

  it('cannot be closed or reopened by the text inside it', () => {
    const pieces = ['</promptpilot-context>', '<promptpilot-context>', '</ PromptPilot-Context >', '<', '\n', 'a', ' '];
    const hostile = fc.array(fc.constantFrom(...pieces, contextForHistory(['x']))).map((parts) => `x${parts.join('')}`);
    const property = fc.property(hostile, (text) => {
      const session = { ...withTurn(emptySession(), text, { lastMessage: text, files: [text] }), constraints: [text] };
      const context = fresh(session);
      assert.equal(context.match(/<[\s/]*promptpilot-context/gi).length, 2);
    });
    fc.assert(property, { seed: 5, numRuns: 200 });
  });
});
