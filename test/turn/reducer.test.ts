import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { endedWith } from '../../src/agents/events';
import { outcomeOf } from '../../src/agents/observed-turn';
import { openCurrent } from '../../src/session/store';
import { readLedger } from '../../src/telemetry/log/ledger';
import { feed } from '../../src/turn/life/feed';
import { finishTurn } from '../../src/turn/life/finish';
import { observePrompt } from '../../src/turn/life/observe';
import { endOrphans, endThreadTurns } from '../../src/turn/life/recovery';
import { reduce } from '../../src/turn/life/reducer';
import { sendAsTyped } from '../../src/turn/plan';
import { readSteps } from '../../src/turn/steps/log';
import { isUnderway, newRun, newTurn } from '../../src/turn/turn';
import { openRefs, updateTurn } from '../../src/turn/turn-store';
import { repositoryRoot } from '../support/sandbox';
import { createProject, DEAD, usageOf } from './project';

const IDS = { threadId: 'thread', promptId: 'prompt' };
const from = (seenBy) => ({ agent: 'claude', ...IDS, seenBy });
const taken = (seenBy) => ({ ...from(seenBy), kind: 'taken', prompt: 'Add paging', isUsers: true, at: 1 });
const steered = (seenBy, key) => ({ ...from(seenBy), kind: 'steered', text: 'faster', key });
const waiting = (isWaiting) => ({ ...from('driver'), kind: 'waiting', isWaiting });

function ended(basis, status, tokens) {
  const outcome = { ...outcomeOf([], status), ...IDS, taken: true, lastMessage: 'Done.', usage: usageOf(tokens) };
  return { ...endedWith('claude', outcome), basis };
}

/** Each of these at least once, some again, in any order. */
const shuffled = (items) =>
  fc
    .array(fc.constantFrom(...items), { maxLength: items.length })
    .chain((again) => fc.shuffledSubarray([...items, ...again], { minLength: items.length + again.length }));

describe('the reducer', () => {
  const typed = sendAsTyped(newTurn({ sessionId: 's', id: 't', source: 'cli', owner: null, prompt: 'Add paging' }), '');
  const sent = reduce(typed, { kind: 'sent', change: { agent: 'claude', run: newRun('/', 0) } });
  const after = (events, turn = sent) => events.reduce((each, event) => reduce(each, event) ?? each, turn);
  const CONCLUDED = { kind: 'concluded' };

  it('comes to the same end in any order of events, however often each is seen', () => {
    const seenTwice = ['hook', 'driver'].flatMap((by) => [taken(by), steered(by, '1'), steered(by, '2')]);
    const endings = [
      ended('announced', 'finished', 1),
      ended('cut-off', 'interrupted', 2),
      ended('recorded', 'finished', 9),
    ];
    const events = [...seenTwice, waiting(true), waiting(false), ...endings, CONCLUDED];
    const property = fc.property(shuffled(events), (order) => {
      // An observer of the transcript comes last, as recovery does.
      const turn = after([
        ...order,
        taken('driver'),
        steered('driver', '1'),
        steered('driver', '2'),
        endings[2],
        CONCLUDED,
      ]);
      assert.deepEqual(
        [turn.phase, turn.steering, turn.isProvisional, turn.run.prompts.map(({ id, end }) => [id, end.outcome.usage])],
        ['finished', ['faster', 'faster'], false, [['prompt', usageOf(9)]]],
      );
    });
    fc.assert(property, { seed: 24, numRuns: 500 });
  });

  it('believes what the agent said of the end, and takes the figures from the transcript', () => {
    const turn = after([ended('announced', 'failed', 1), ended('cut-off', 'interrupted', 5), CONCLUDED]);
    assert.deepEqual([turn.phase, turn.run.prompts[0].end.outcome.usage], ['failed', usageOf(5)]);
    assert.equal(
      after([ended('cut-off', 'interrupted', 1), CONCLUDED, ended('announced', 'finished', 1), CONCLUDED]).phase,
      'finished',
    );
  });

  it('opens an ended turn again for a wake-up, and for nothing that it has seen before', () => {
    const finished = after([taken('hook'), ended('recorded', 'finished', 1), CONCLUDED]);
    for (const event of [taken('hook'), taken('driver'), waiting(true)]) assert.equal(reduce(finished, event), null);
    assert.equal(reduce(finished, { ...taken('hook'), promptId: 'news', isUsers: false }).phase, 'running');
  });

  it('refuses the second of two clicks', () => {
    const clicks = { asking: 'clarified', review: 'queued', held: 'released', unsent: 'released', routing: 'dropped' };
    for (const [phase, kind] of Object.entries(clicks)) {
      assert.equal(reduce(reduce({ ...typed, phase }, { kind }), { kind }), null, `${kind} in ${phase}`);
    }
  });

  it('is the only code that gives a stored turn another phase', () => {
    const folder = join(repositoryRoot, 'src');
    const writers = readdirSync(folder, { recursive: true })
      .filter((name) => name.endsWith('.ts') && /\bphase: '/.test(readFileSync(join(folder, name), 'utf8')))
      .map((name) => name.replaceAll('\\', '/'));
    // The others make a new turn, migrate one of format 1, or make a card.
    const others = ['extension/chat/format-1.ts', 'extension/chat/history.ts', 'turn/queue/prompts.ts', 'turn/turn.ts'];
    assert.deepEqual(
      writers.filter((name) => !others.includes(name)),
      ['turn/life/reducer.ts'],
    );
  });
});

describe('a stored turn under any order of events, with crashes and a second observer', () => {
  const step = {
    kind: 'command',
    id: 'call',
    at: 1,
    endedAt: 2,
    command: 'ls',
    exitCode: 0,
    output: '',
    isBackground: false,
  };
  const EVENTS = {
    taken: taken('driver'),
    steered: steered('driver', 'prompt 0'),
    step: { ...from('driver'), kind: 'step', steps: [step] },
    waiting: waiting(true),
    announced: ended('announced', 'finished', 1),
    recorded: ended('recorded', 'finished', 1_000_000),
  };
  const ACTS = [...Object.keys(EVENTS), 'hook', 'finish', 'recover', 'ownerDies'];

  /** A process that dies at its `crashAt`th write. */
  function dying(project, crashAt) {
    const checkout = project.newCheckout();
    const { write } = checkout.store;
    let writes = 0;
    checkout.store.write = (...args) => (++writes === crashAt ? Promise.reject(new Error('crash')) : write(...args));
    return checkout;
  }

  async function act(project, turn, name, crashAt) {
    const checkout = dying(project, crashAt);
    if (name === 'hook') return observePrompt(checkout, { ...taken('hook'), launch: turn, cwd: project.project });
    if (name === 'finish') return feed(checkout, turn, EVENTS.recorded).then(() => finishTurn(checkout, turn));
    if (name === 'recover') return endOrphans(checkout);
    if (name === 'ownerDies') return updateTurn(checkout.store, turn, () => ({ owner: DEAD }));
    return feed(checkout, turn, EVENTS[name]);
  }

  it('is one turn, counted once, that ends', async () => {
    const crashes = fc.array(fc.nat(8), { minLength: 20, maxLength: 20 });
    const property = fc.asyncProperty(shuffled(ACTS), crashes, fc.boolean(), async (names, crashAts, isParallel) => {
      const project = createProject();
      try {
        const turn = await project.begin('Add paging');
        await project.tell(turn, EVENTS.taken);
        project.transcribe(IDS, 'Add paging', 'Done.', 1_000_000);
        const acts = names.map(
          (name, index) => () =>
            act(project, turn, name, crashAts[index]).catch((error) => assert.equal(error.message, 'crash')),
        );
        if (isParallel) await Promise.all(acts.map((each) => each()));
        else for (const each of acts) await each();
        await act(project, turn, 'ownerDies', 0);
        await endThreadTurns(project.newCheckout(), IDS.threadId);
        await endOrphans(project.newCheckout());

        const turns = project.entries(await openCurrent(project.store));
        assert.deepEqual(
          turns.map((each) => [each.id, each.phase, isUnderway(each)]),
          [[turn.id, 'finished', false]],
        );
        const { totals, records } = await project.session();
        assert.deepEqual([totals.turns, totals.costUsd, records.length, openRefs(project.store)], [1, 1, 1, []]);
        assert.equal((await readLedger(project.checkout.stateFolder, 30)).entries.length, 1);
        assert.equal(readSteps(project.store, turn).steps.filter(({ id }) => id === 'call').length, 1);
        assert.ok(turns[0].steering.length <= 1);
      } finally {
        project.remove();
      }
    });
    await fc.assert(property, { seed: 24, numRuns: Number(process.env.RUNS ?? 25) });
  });
});
