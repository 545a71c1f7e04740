import assert from 'node:assert/strict';
import { brokenBy, canBeChecked, watchedPaths } from '../../src/constraints/check';
import { added } from './typed';

/** A rule, the files whose change breaks it, and those whose change does not. */
const PATHS = [
  [
    'Never touch package.json',
    ['package.json', 'web/package.json'],
    ['package.json.bak', 'node_modules/a/package.json'],
  ],
  ['do not touch migrations', ['db/migrations/0042.sql'], ['docs/migrations-guide.md']],
  ['For now, do not touch docs/', ['docs/a.md', 'docs/two\nlines.md'], ['src/docs.ts']],
  ["don't touch the readme", ['README.md', 'readme'], ['src/readme-parser.ts']],
  ['Never edit .env', ['.env'], ['.env.example']],
  ['Never edit .env, which git ignores', ['.env'], ['a.ts']],
  ['migrations/ is frozen', ['migrations/1.sql'], ['a.sql']],
  ['vendor/ must not be changed', ['vendor/a/b.go'], ['main.go']],
  ['leave the legacy folder alone', ['src/legacy/x.js'], ['src/legacy.js']],
  ['leave config/prod.yaml alone though', ['config/prod.yaml'], ['config/dev.yaml']],
  ["don't modify *.lock files", ['Cargo.lock'], ['lock.rs']],
  ['Do not edit any .sql files', ['db/a.sql'], ['sql.ts']],
  ['never touch a.ts even if the tests fail', ['a.ts'], ['b.ts']],
  ['leave package.json and *.lock alone', ['package.json', 'yarn.lock'], ['a.ts']],
  ['the "my docs" folder is off limits', ['my docs/a.md'], ['docs/a.md']],
  ['never edit src/**/*.gen.ts', ['src/a.gen.ts', 'src/x/y/a.gen.ts'], ['src/a.ts', 'lib/a.gen.ts']],
  ['stay out of .\\infra\\prod', ['infra/prod/main.tf'], ['infra/dev/main.tf']],
  ['never edit "my notes.md"', ['my notes.md'], ['notes.md']],
  ['Never edit `app/(shop)/[id].tsx`', ['app/(shop)/[id].tsx'], ['app/(shop)/i.tsx']],
  ['**Never** edit @src/a.ts, src/b.ts or the Dockerfile.', ['src/a.ts', 'src/b.ts', 'Dockerfile'], ['src/c.ts']],
  ["config.yml is generated, don't edit it", ['config.yml'], ['a.ts']],
  ["don't touch src/ except src/ui", ['src/a.ts'], ['src/ui/a.ts', 'lib/a.ts']],
  ['only edit src/api', ['src/ui/App.tsx'], ['src/api/a.ts']],
  ["don't change anything outside src/", ['a.ts'], ['src/a.ts']],
  ['Never edit package.json without asking', ['package.json'], ['a.ts']],
  ['Never edit [package.json](package.json)', ['package.json'], ['a.ts']],
  ['Ändere niemals die Datei package.json', ['package.json'], ['a.ts']],
  ['Nunca cambies package.json', ['package.json'], ['a.ts']],
  ['Nigdy nie zmieniaj package.json', ['package.json'], ['a.ts']],
  ['不要修改package.json', ['package.json'], ['a.ts']],
] as const;

const COMMANDS = {
  'never push': ['git push'],
  'never push to main': ['git push main'],
  'never force push': ['git push --force'],
  'Never run git push': ['git push'],
  "don't commit or push": ['git commit', 'git push'],
  'Never run `rm -rf`': ['rm -rf'],
  'never run terraform apply, I do that': ['terraform apply'],
  'never run npm publish or npm version': ['npm publish', 'npm version'],
  'never edit package.json or run npm install': ['npm install'],
  'Never run kubectl delete or npm publish': ['kubectl delete', 'npm publish'],
  'never use sudo': ['sudo'],
  'do not execute the deploy.sh script': ['deploy.sh'],
  'Nunca ejecutes `make deploy`': ['make deploy'],
};

const ONLY_TOLD = [
  "don't import from lib/old.ts",
  "Don't change the signatures in src/api.ts",
  "don't delete config.yml",
  'always update CHANGELOG.md',
  'keep the public API stable',
  'never commit secrets',
  "Don't commit those screenshots, just the fix",
  'never commit .env files with real keys',
  'never use `any`',
  'never push if the tests fail',
  'never push without running the tests',
  'never run git push on Fridays',
  'never edit a.ts without updating b.ts',
  'never edit /etc/hosts',
  'never edit ../other/a.ts',
];

const broken = (constraint, files) => brokenBy([...files], [constraint]).map(({ file }) => file);

describe('what a constraint forbids', () => {
  for (const [text, breaking, obeying] of PATHS) {
    it(text, () => assert.deepEqual(broken(added(text), [...breaking, ...obeying]), breaking));
  }

  for (const [text, commands] of Object.entries(COMMANDS)) {
    it(text, () => assert.deepEqual(added(text).forbids.commands, commands));
  }

  for (const text of ONLY_TOLD) {
    it(`is nothing that code can check: ${text}`, () => assert.equal(canBeChecked(added(text)), false));
  }

  it('tells reading and committing from changing', () => {
    const none = { paths: [], commands: [] };
    assert.deepEqual(added('Never read .env').forbids, { ...none, reads: ['.env'] });
    assert.deepEqual(added('Never read or edit .env').forbids, { ...none, paths: ['.env'], reads: ['.env'] });
    assert.deepEqual(added('Never read .env* except .env.example').allows, { ...none, reads: ['.env.example'] });
    assert.deepEqual(added("don't commit app.settings.ts").forbids, { ...none, commits: ['app.settings.ts'] });
    assert.deepEqual(added('never commit .env or *.pem').forbids, { ...none, commits: ['.env', '*.pem'] });
  });

  it('starts where it was typed', () => {
    const files = ['pkg/web/src/a.js', 'pkg/web/src/b.js', 'src/b.js'];
    const inWeb = (text) => broken(added(text, { folder: 'pkg/web', root: '/repo' }), files);
    assert.deepEqual(inWeb('Only touch src/a.js'), ['pkg/web/src/b.js', 'src/b.js']);
    assert.deepEqual(inWeb('Do not touch src/b.js'), ['pkg/web/src/b.js']);
    assert.deepEqual(inWeb('Do not touch b.js'), ['pkg/web/src/b.js']);
    assert.deepEqual(inWeb('Do not touch ../../src/b.js'), ['src/b.js']);
    assert.deepEqual(inWeb('Do not touch /repo/src/b.js'), ['src/b.js']);
  });

  it('is watched only while it stands, and holds again once restored', () => {
    const dropped = { ...added('Never edit .env'), state: 'dropped' as const };
    assert.deepEqual([watchedPaths([dropped]), broken(dropped, ['.env'])], [[], []]);
    assert.deepEqual(watchedPaths([{ ...dropped, state: 'standing' }]), ['.env']);
  });
});
