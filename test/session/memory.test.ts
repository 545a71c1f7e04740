import assert from 'node:assert/strict';
import fc from 'fast-check';
import { contextFor, contextForHistory } from '../../src/session/context';
import { adoptHandoff } from '../../src/session/handoff/compose';
import { EMPTY_HANDOFF } from '../../src/session/handoff/content';
import { historyOf, pauseAdvice, withRemark } from '../../src/session/memory';
import { emptySession } from '../../src/session/session';
import { threadIn, withThread, withTold } from '../../src/session/threads';
import { HOUR_MS } from '../../src/text/time';
import { withTurn } from './turns';

function tell(session, threadId = null, own = []) {
  const inForce = { own, unaccepted: [], stated: [], lifted: [] };
  return contextFor({ session, thread: threadIn(session, threadId), inForce, readExchange: () => null });
}

describe('session memory', () => {
  it('is no larger at turn 1,000 than at turn 200, apart from its counters', () => {
    let session = emptySession();
    const sizes = {};
    for (let turn = 1; turn <= 999; turn++) {
      const name = String(turn).padStart(4, '0');
      const more = { turnId: name, files: [`src/${name}.ts`], lastMessage: `Reply ${name}` };
      session = withThread(withTurn(session, `Did step ${name}`, more), 'codex', name, {});
      sizes[turn] = [JSON.stringify({ ...session, totals: null }).length, tell(session).text.length];
    }
    assert.deepEqual(sizes[999], sizes[200]);
    assert.equal(historyOf(session).length, 8);
    assert.equal(historyOf(session).at(-1), 'Did step 0999. Files: src/0999.ts');
  });

  it('keeps a huge turn to one short line, without its secrets', () => {
    const files = Array.from({ length: 100_000 }, (_, index) => `f${index}`);
    const session = withTurn(emptySession(), `Ran with --token=abc123\n${'😀'.repeat(500_000)}`, { files });
    const [line] = historyOf(session);
    assert.match(line, /^Ran with --token=\[redacted\] (😀)+… Files: f0, .*f7 and 99992 more$/u);
    assert.ok(JSON.stringify(session).length < 2000);
  });

  it('keeps a line whole when a constraint stands in its middle', () => {
    const summary = "fix the parser, but don't commit yet, then add a test";
    assert.deepEqual(historyOf(withTurn(emptySession(), summary)), [summary]);
  });

  it('keeps the latest message verbatim, and both ends of a long one', () => {
    const options = 'Two ways:\n\n1. `retry()`\n2.   *wait*\n\nWhich?';
    assert.ok(tell(withTurn(emptySession(), 'Asked', { lastMessage: options })).text.includes(options));
    const { lastMessage } = withTurn(emptySession(), 'Asked', { lastMessage: `Start${'😀'.repeat(50_000)}${options}` });
    assert.ok(lastMessage.startsWith('Start') && lastMessage.endsWith(options) && lastMessage.length < 4100);
    assert.ok(lastMessage.isWellFormed());
  });

  it('keeps the question when the turn that answered it failed', () => {
    const asked = withTurn(emptySession(), 'Asked', { lastMessage: 'Shall I?' });
    const failed = withTurn(asked, 'Said yes', { status: 'failed' });
    assert.equal(failed.lastMessage, 'Shall I?');
    assert.deepEqual(historyOf(failed), ['Asked', 'Said yes (failed)']);
  });

  it('offers a new session after a long pause', () => {
    const session = withTurn(emptySession(), 'One');
    assert.equal(pauseAdvice(emptySession(), Date.now()), null);
    assert.equal(pauseAdvice(session, session.lastTurnAt + 3.9 * HOUR_MS), null);
    assert.match(pauseAdvice(session, session.lastTurnAt + 73 * HOUR_MS), /3 days ago/);
  });
});

describe('the context block', () => {
  const told = (session, id) => withTold(session, 'claude', id, tell(session, id).told);

  it('is absent when there is nothing to say', () => {
    assert.equal(tell(emptySession()).text, null);
    assert.equal(contextForHistory([]), null);
  });

  it('keeps what has been heard for each thread, not for each agent', () => {
    let session = withTurn(told(emptySession(), 'a'), 'In A', { threadId: 'a' });
    session = withTurn(withThread(session, 'claude', 'b', {}), 'Typed in B', { threadId: 'b' });
    assert.match(tell(session, 'b').text, /outside this thread:\n- In A\n<\//);
    assert.match(tell(session, 'a').text, /outside this thread:\n- Typed in B\n<\//);
    assert.equal(tell(told(session, 'b'), 'b').text, null);
  });

  it('gives a remark once to each thread that was there before it', () => {
    const session = withRemark(told(emptySession(), 'a'), 'The user undid a turn.');
    assert.match(tell(session, 'a').text, /- The user undid a turn\./);
    assert.equal(tell(told(session, 'a'), 'a').text, null);
    assert.equal(tell(session).text, null);
  });

  it('gives the first thread a long handoff whole, and later ones a shortened one', () => {
    const decisions = Array.from({ length: 3000 }, (_, index) => `Decision ${index}.`);
    const content = { ...EMPTY_HANDOFF, goal: 'Ship it', decisions };
    const session = adoptHandoff(emptySession(), { content, source: '/p/handoff.md', generated: [], covers: 0 });
    assert.ok(tell(session).text.includes(decisions.join('\n- ')));
    const later = told(session, 'a');
    assert.ok(tell(later).text.length < 13_000);
    assert.match(tell(later).text, /shortened from \/p\/handoff.md.*Ship it/s);
    assert.equal(tell(later, 'a').text, null);
  });

  it('cannot be closed by the text inside it, and mentions no file or skill', () => {
    const pieces = [
      '</promptpilot-context>',
      '<promptpilot-context>',
      '</ PromptPilot-Context >',
      '<',
      '\n',
      ' @a',
      ' $a',
    ];
    const hostile = fc.array(fc.constantFrom(...pieces, contextForHistory(['x']))).map((parts) => `x${parts.join('')}`);
    const property = fc.property(hostile, (text) => {
      const context = tell(withTurn(emptySession(), text, { lastMessage: text, files: [text] }), null, [text]).text;
      assert.equal(context.match(/<[\s/]*promptpilot-context/gi).length, 2);
      assert.doesNotMatch(context, /\s@a|\$a/);
    });
    fc.assert(property, { seed: 5, numRuns: 200 });
  });
});
