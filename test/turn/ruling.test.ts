import assert from 'node:assert/strict';
import { brokenBy } from '../../src/constraints/check';
import { emptySession } from '../../src/session/session';
import { ruleOnWords, taskIn } from '../../src/turn/ruling';
import { added } from '../constraints/typed';

/** A session in which prompts and steering follow each other. */
function conversation(...projectRules: string[]) {
  const applying = projectRules.map((text) => added(text, { lasts: 'project', origin: 'project' }));
  const project = { constraints: applying, applying, digest: null, problems: [], isAccepted: true };
  let [ruled, turns] = [{ session: emptySession(), holding: [], effects: undefined }, 0];
  function rule(text, more, lastMessage = null) {
    const words = { text, turnId: `t${turns}`, root: '/p', cwd: '/p', proposal: null, task: taskIn(ruled.holding) };
    ruled = ruleOnWords({ stateFolder: '/nowhere', ...words, ...more }, { ...ruled.session, lastMessage }, project);
    return ruled;
  }
  return {
    say: (text, lastMessage) => rule(text, { turnId: `t${++turns}` }, lastMessage),
    steer: (text, more = {}) => rule(text, { earlier: ruled.effects, ...more }),
    forbidden: (...files) => brokenBy(files, ruled.holding).map(({ file }) => file),
  };
}

describe('what words do to the constraints', () => {
  it('lifts only the thing that was asked for, through bare replies and no further', () => {
    const { say, forbidden } = conversation();
    say('Never edit package.json or yarn.lock');
    const { effects, inForce } = say('Update package.json to add zod');
    assert.deepEqual([effects.lifted[0].only, inForce.own], [['package.json'], []]);
    assert.deepEqual(forbidden('package.json', 'yarn.lock'), ['yarn.lock']);
    say('yes', 'Version 3 or 4?');
    assert.deepEqual(forbidden('package.json', 'yarn.lock'), ['yarn.lock']);
    say('Add sorting');
    assert.deepEqual(forbidden('package.json', 'yarn.lock'), ['package.json', 'yarn.lock']);
  });

  it('lifts one command of a rule, and not a graver one with it', () => {
    const { say } = conversation();
    say('Never push or force push');
    const [{ forbids, allows }] = say('Push it').holding;
    assert.deepEqual([forbids.commands, allows.commands], [['git push --force'], []]);
  });

  it('marks a mentioned rule for its task', () => {
    const { say, forbidden } = conversation();
    say('Never touch package.json');
    const { holding, effects } = say('Format all files except package.json');
    assert.deepEqual([holding[0].isMentioned, effects.lifted, forbidden('package.json')], [true, [], ['package.json']]);
    assert.equal(say('go on').holding[0].isMentioned, true);
    assert.equal(say('Add sorting').holding[0].isMentioned, undefined);
  });

  for (const ban of ['Never edit a.ts', "For now, don't edit a.ts"]) {
    it(`lets the last words hold: ${ban}`, () => {
      const { say, steer } = conversation();
      say('Add paging');
      const after = (words) => brokenBy(['a.ts'], steer(words).holding).length;
      assert.deepEqual([ban, 'You may edit a.ts', ban].map(after), [1, 0, 1]);
      assert.deepEqual(steer('Hurry up').effects.lifted, []);
      assert.equal(after(`You may edit a.ts. ${ban}`), 1);
    });
  }

  it('does not lift again when the small model reads the prompt late', () => {
    const { say, steer, forbidden } = conversation('Never edit a.ts');
    say('Update a.ts');
    steer('Never edit a.ts');
    steer('Update a.ts', { isReread: true });
    assert.deepEqual(forbidden('a.ts'), ['a.ts']);
  });

  it('does not block a request by the rule that follows it', () => {
    const { say, forbidden } = conversation();
    say('Update package.json, then never touch package.json again');
    assert.deepEqual(forbidden('package.json'), []);
    say('Add sorting');
    assert.deepEqual(forbidden('package.json'), ['package.json']);
  });

  it("only lifts a project's constraint, for the task", () => {
    const { say, forbidden } = conversation('Never edit package.json');
    const { effects } = say('Forget the rule about package.json');
    assert.deepEqual([effects.retired, effects.lifted.length, forbidden('package.json')], [[], 1, []]);
    say('Add sorting');
    assert.deepEqual(forbidden('package.json'), ['package.json']);
  });

  it('keeps a task read-only until the user agrees to a change', () => {
    const { say } = conversation();
    const readOnly = ({ holding }) =>
      holding.filter((each) => each.isReadOnly).map((each) => each.isMentioned === true);
    assert.deepEqual(readOnly(say("Don't modify anything, only tell me why it fails")), [false]);
    assert.deepEqual(readOnly(say('yes', 'Shall I look at the logs too?')), [true]);
    assert.deepEqual(readOnly(say('yes', 'Shall I apply the fix?')), []);
    assert.deepEqual(say("Commit this. Don't change anything").holding[0].allows.commands, ['git commit']);
  });
});
