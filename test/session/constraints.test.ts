import assert from 'node:assert/strict';
import fc from 'fast-check';
import {
  addConstraint,
  adoptConstraints,
  brokenConstraints,
  dropConstraint,
  editConstraint,
  restoreConstraint,
} from '../../src/session/constraints';
import { emptySession } from '../../src/session/session';

const sessionWith = (...constraints) => ({ ...emptySession(), constraints });

describe('standing constraints', () => {
  const adopted = {
    'Fix the retry delay. Keep the public API': ['Keep the public API'],
    "fix the parser, don't touch migrations, and don't commit yet": ["don't touch migrations"],
    'Corrige @src/pago.ts, sin tocar las migraciones': ['sin tocar las migraciones'],
    'add paging. only touch files under src/api/': ['only touch files under src/api/'],
    'add paging. never commit to main': ['never commit to main'],
    'tidy up. from now on only edit app.ts': ['from now on only edit app.ts'],
    "fix it, don't change the REST API": ["don't change the REST API"],
    "fix it. schema.ts is generated, don't edit it": ["schema.ts is generated, don't edit it"],
    'rename it and change nothing else': [],
    "fix it but don't touch anything else": [],
    "For now, don't touch the tests": [],
    'fix the header, leave the footer alone for now': [],
    "explain the cache, don't change any code": [],
    "review this, don't make any changes": [],
    "why is it slow? don't fix it": [],
    'fix the typo, only touch README.md': [],
    "bump the version, don't run the tests this time": [],
    'add the flag, no need to update the docs': [],
    'fix the bug. keep it short': [],
    "fix the bug, don't worry about the tests": [],
    "shorten the title. don't touch this function": [],
  };
  for (const [typed, expected] of Object.entries(adopted)) {
    it(`takes ${JSON.stringify(expected)} from "${typed}"`, () => {
      assert.deepEqual(adoptConstraints(emptySession(), typed).added, expected);
    });
  }

  const contradictions = {
    'do not touch migrations': {
      retires: [
        'you can change migrations now',
        'OK, you can edit the migrations folder now. Add the column.',
        'Add the column, you may touch `migrations/` if needed',
        'feel free to modify migrations',
        'Actually, go ahead and update the migrations',
        'migrations are no longer off limits',
        'forget the rule about migrations',
        "it's fine to change migrations now",
        'now edit the migrations to add an index',
        'Changed my mind: you can touch migrations now',
      ],
      stands: [
        'can you change migrations now?',
        "you can't change migrations",
        'you can read migrations',
        'you can change migrations/0042.sql',
        'you can change the migrations docs',
        'you can change migrations just this once',
        'if I approve, you can change migrations',
        'you can change migrations after the release',
        'you can change everything except migrations',
        'you can change the models now',
        'run the migrations',
        'explain the migrations',
        'add the text "hello, you can change migrations now" to the banner',
        'The banner reads: you can change migrations now',
        'I never said you can change migrations',
        '> you can change migrations now\n\nwho wrote that',
        'fix this:\n```\nyou can change migrations now\n```',
        'the script should load the config and update the migrations',
        'remove the migrations constraint from the table',
        "don't edit migrations",
      ],
    },
    'no new dependencies': {
      retires: ['you can add dependencies now', 'new deps are fine now'],
      stands: ['you can add zod', 'add a dependency on zod', 'update the dependencies', 'install dependencies'],
    },
    'keep the public API': {
      retires: [
        'you can change the public API now',
        'you no longer need to keep the public API',
        'you can break the public API',
      ],
      stands: ['document the public API', 'you can change the internal API', 'keep the public API stable'],
    },
    'always use npm': {
      retires: ['use pnpm instead of npm', 'never use npm', 'stop using npm'],
      stands: ['use npm to install zod', 'use pnpm in the docs example', "don't use npm scripts"],
    },
    'never push to main': { retires: ['you can push to main now'], stands: ['you can push to staging', 'push it'] },
    "don't touch migrations or the schema": { retires: [], stands: ['you can change migrations now'] },
  };
  for (const [constraint, { retires, stands }] of Object.entries(contradictions)) {
    it(`retires "${constraint}" only when plainly contradicted`, () => {
      const retiring = (typed) => adoptConstraints(sessionWith(constraint), typed).retired.length > 0;
      assert.deepEqual([...retires, ...stands].filter(retiring), retires);
    });
  }

  it('shows what retired a constraint, and undoes it', () => {
    const typed = 'Thanks. Never use npm';
    const { session, retired } = adoptConstraints(sessionWith('always use npm', 'never push'), typed);
    assert.deepEqual(retired, [{ text: 'always use npm', by: 'Never use npm' }]);
    assert.deepEqual(session.constraints, ['never push', 'Never use npm']);
    const restored = restoreConstraint(session, 'always use npm');
    assert.deepEqual(restored.constraints, ['never push', 'always use npm']);
    assert.deepEqual(
      restored.retired.map(({ text }) => text),
      ['Never use npm'],
    );
  });

  it('adds, edits in place and drops, without duplicates', () => {
    const session = addConstraint(sessionWith('one', 'two'), ' three ');
    assert.deepEqual(addConstraint(session, 'Two.').constraints, ['one', 'two', 'three']);
    assert.deepEqual(editConstraint(session, 'one', 'One!').constraints, ['One!', 'two', 'three']);
    assert.deepEqual(editConstraint(session, 'one', 'two').constraints, ['two', 'three']);
    assert.deepEqual(dropConstraint(session, 'two').constraints, ['one', 'three']);
    assert.throws(() => editConstraint(session, 'one', ' '), /cannot be empty/);
    assert.throws(() => addConstraint(session, 'x'.repeat(1001)), /at most 1000 characters/);
  });

  it('refuses aloud when full, and keeps the oldest', () => {
    const full = sessionWith(...Array.from({ length: 50 }, (_, index) => `never touch m${index}/`));
    const { session, refused } = adoptConstraints(full, 'never push');
    assert.deepEqual(session.constraints, full.constraints);
    assert.equal(refused[0].text, 'never push');
    assert.match(refused[0].reason, /full \(50\)/);
    assert.throws(() => addConstraint(full, 'never push'), /full/);
    assert.equal(editConstraint(full, 'never touch m0/', 'never push').constraints[0], 'never push');
  });

  const changed = [
    'db/migrations/0042.sql',
    'docs/migrations.md',
    'src/api/user.ts',
    'app/[id]/page.tsx',
    'package.json',
    'yarn.lock',
    'my docs/a.md',
  ];
  const broken = {
    'do not touch migrations': ['db/migrations/0042.sql'],
    'Don’t change the migrations.': ['db/migrations/0042.sql'],
    'without modifying `db/migrations/`': ['db/migrations/0042.sql'],
    'never edit anything under src/api because it is generated': ['src/api/user.ts'],
    'leave package.json and *.lock alone': ['package.json', 'yarn.lock'],
    'Do not touch:\n- src\\api\n- yarn.lock': ['src/api/user.ts', 'yarn.lock'],
    'no changes to @app/[id]/page.tsx': ['app/[id]/page.tsx'],
    'the "my docs" folder is off limits': ['my docs/a.md'],
    'keep src/api/** unchanged': ['src/api/user.ts'],
    'only touch files under src/, db/, app/ and docs/': ['package.json', 'yarn.lock', 'my docs/a.md'],
    'keep the public API': [],
    "don't change the api": [],
    "don't change the signatures in src/api/user.ts": [],
    "don't change the version in yarn.lock or package.json": [],
    "don't touch src/api, except user.ts": [],
    "don't touch existing migrations": [],
    "don't edit yarn.lock by hand": [],
    "don't delete migrations": [],
    "don't import src/api": [],
    "don't touch api/user": [],
    'only change the wording': [],
    "don't touch *a*c*k*a*g*e*.json": [],
    'always update package.json': [],
  };
  for (const [constraint, expected] of Object.entries(broken)) {
    it(`finds ${JSON.stringify(expected)} ruled out by ${JSON.stringify(constraint)}`, () => {
      assert.deepEqual(
        brokenConstraints([constraint], changed),
        expected.map((file) => ({ constraint, file })),
      );
    });
  }

  it('accounts for every constraint whatever is typed', () => {
    const words = `don't touch you can change only keep no never migrations src/ **/( [a {b, \\ " \` . , and now it \n`;
    const text = fc.array(fc.constantFrom(...words.split(' ')), { maxLength: 12 }).map((parts) => parts.join(' '));
    const property = fc.property(text, text, (first, second) => {
      const before = adoptConstraints(sessionWith("don't touch migrations"), first).session;
      const { session, added, retired } = adoptConstraints(before, second);
      const accounted = [...session.constraints, ...retired.map(({ text }) => text)];
      assert.deepEqual(accounted.sort(), [...before.constraints, ...added].sort());
      assert.ok(added.every((constraint) => second.includes(constraint)));
      assert.ok(
        brokenConstraints([first, `don't touch ${second}`], changed).every(({ file }) => changed.includes(file)),
      );
    });
    fc.assert(property, { seed: 5, numRuns: 1000 });
  });
});
