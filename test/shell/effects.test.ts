import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import fc from 'fast-check';
import { effectsOf } from '../../src/shell/effects';
import { createSandbox } from '../support/sandbox';

const FILES = { 'a.txt': 'a\n', 'b.txt': 'b\n', 'src/a.txt': 'a\n', 'src/c.js': 'c\n', 'src/deep/d.js': 'd\n' };

const WRITES_NOTHING = [
  'ls -la src && cat a.txt | head -3',
  'grep -rn "a > b" . 2>/dev/null | sort -u | wc -l',
  'rg "a$" src',
  "sed -n '1,20p;/x/d' a.txt",
  "sed 's/w/e/g' a.txt",
  "awk 'NR>1 {print $2}' a.txt",
  "find . -name '*.js' -exec grep -l x {} +",
  'git ls-files | xargs wc -l',
  'git status --short; git diff HEAD~1 -- src; git log --oneline -5',
  'git stash list',
  'git add -A',
  'git reset --soft HEAD~1',
  'cd "$DIR" && cat "$FILE" >&2',
  'for f in *.txt; do echo "$f"; done',
  'bash -lc "timeout 1.5 cat a.txt"',
  "cat <<'EOF'\n$(rm a.txt)\nEOF",
  'cat <<END\n END\nrm a.txt\nEND',
  'diff <(sort a.txt) b.txt',
];

const WRITES_ONLY = {
  'echo x > a.txt': ['a.txt'],
  "cat > src/new.js <<'EOF'\n`x`\nEOF": ['src/new.js'],
  'cd src && sed -i.bak s/a/b/ a.txt': ['src/a.txt', 'src/a.txt.bak'],
  'mkdir -p out && cd out && touch x': ['out/x'],
  'pushd src; popd; echo x > b.txt': ['b.txt'],
  'cd src; cd -; echo x > b.txt': ['b.txt'],
  'cd src | cat; echo x > b.txt': ['b.txt'],
  '(cd src; touch x); touch y': ['src/x', 'y'],
  'rm -Rf *.txt src/*/*.js': ['a.txt', 'b.txt', 'src/deep/d.js'],
  'mv src/c.{js,ts}': ['src/c.ts', 'src/c.js'],
  'cp a.txt b.txt src': ['src/a.txt', 'src/b.txt'],
  'sort -ro b.txt a.txt': ['b.txt'],
  'git -C src rm -q c.js': ['src/c.js'],
  'git checkout -- a.txt': ['a.txt'],
  'echo "$(touch x)"': ['x'],
  'cat <<EOF\n$(touch x)\nEOF': ['x'],
  'echo x > linked/../x': ['src/x'],
};

const MOVES_GIT = [
  'git pull --rebase',
  'git switch main',
  'git stash pop',
  'git submodule update --init',
  'git merge a',
];

const MAY_WRITE_ANYTHING = [
  'npm install',
  'npx prettier --write a.txt',
  './cat a.txt',
  'PATH=bin cat a.txt',
  'ls() { rm a.txt; }; ls',
  'echo x > "$FILE"',
  'cd "$DIR" && touch x',
  'cd missing; touch x',
  'test -f x && cd src; touch x',
  'for n in 1 2; do touch x; cd src; done',
  'touch c.txt; cp *.txt src',
  "sed 'w out' a.txt",
  "sed 's/a/b/w out' a.txt",
  'sed $OPTIONS a.txt',
  'awk \'{print > "out"}\' a.txt',
  'cp --backup a.txt b.txt',
  'rg --pre ./x a',
  "find . -name '*.js' -delete",
  'find . -fprint out',
  'ls | xargs rm',
  '[[ -n $(./x) ]]',
  'git diff --output=x',
  'git -c core.pager=./x log',
  'git commit -m x',
  'git stash',
  'git reset --hard HEAD~1',
  'git checkout .',
  'git checkout a.txt',
  'git bisect run ./x --dry-run',
  `echo \${a:-"}"}; rm a.txt`,
  'echo "unfinished; rm a.txt',
  "git restore '*.js'",
  'git pull && npm ci',
];

const EXITS = {
  'npm test': 'own',
  'cd src; npm test > log 2>&1': 'own',
  'echo y | npm test': 'own',
  'timeout 60 bash -c "npm test"': 'own',
  'doppler run -- npm test': 'own',
  'cd src && npm test': 'shared',
  '(npm test) && echo done': 'shared',
  'set -o pipefail; npm test | tail': 'shared',
  'npm test | tail': 'hidden',
  '(npm test) 2>&1 | tail': 'hidden',
  'npm test || true': 'hidden',
  'test -f ok || npm test': 'hidden',
  'npm test; echo $?': 'hidden',
  'npm test &': 'hidden',
  '! npm test': 'hidden',
  'echo $(npm test)': 'hidden',
  'if npm test; then echo ok; fi': 'hidden',
  'test -f a || exit 0; npm test': 'hidden',
};

describe('a command line', () => {
  let box;
  before(() => {
    box = createSandbox({ git: false, files: FILES });
    symlinkSync('src/deep', join(box.project, 'linked'));
  });
  after(() => box.remove());
  const effects = (line) => effectsOf(line, box.project);
  const inProject = (path) => relative(box.project, path);

  for (const [reach, lines] of Object.entries({
    nothing: WRITES_NOTHING,
    git: MOVES_GIT,
    anything: MAY_WRITE_ANYTHING,
  })) {
    for (const line of lines)
      it(`reaches ${reach}: ${JSON.stringify(line)}`, () => assert.equal(effects(line).reach, reach));
  }

  for (const [line, paths] of Object.entries(WRITES_ONLY)) {
    it(`writes only what it names: ${JSON.stringify(line)}`, () => {
      const { reach, writes } = effects(line);
      assert.deepEqual([reach, writes.map(({ path }) => inProject(path))], ['named', paths]);
    });
  }

  for (const [line, exit] of Object.entries(EXITS)) {
    it(`leaves the exit code ${exit}: ${line}`, () => {
      assert.equal(effects(line).runs.find(({ words }) => words[0] === 'npm').exit, exit);
    });
  }

  it('reads the files that it names, and not its patterns', () => {
    const { reads } = effects('cd src && grep -A 2 b.txt c.js < a.txt; git show HEAD:deep/d.js');
    assert.deepEqual(reads.map(inProject), ['src/a.txt', 'src/c.js', 'src/deep/d.js']);
  });

  it('changes in a real bash no file but those that it is known to write', () => {
    const file = fc.constantFrom(
      'a.txt',
      'b.txt',
      'new',
      'src',
      'src/',
      'src/.',
      'out/',
      'deep',
      '*.txt',
      's*/*.js',
      '"x y"',
    );
    const template = fc.constantFrom(
      ...'cat A|cd A|cd A|pushd A|popd|cd -|false|mkdir -p A|touch A|rm -r A|cp A B|cp -r A B|mv A B|cat A >> B'.split(
        '|',
      ),
      ...['echo x > A', 'sed -i s/a/z/ A', 'sort -o A B', 'uniq A B', 'echo x | tee A', 'ls 2> A'],
    );
    const simple = fc.tuple(template, file, file).map(([text, a, b]) => text.replace('A', a).replace('B', b));
    const form = fc.constantFrom(
      'X',
      'X',
      'X',
      '(X)',
      '{ X; }',
      "sh -c 'X'",
      'if true; then X; fi',
      'echo $(X)',
      'command X',
    );
    const part = fc.tuple(form, simple, fc.constantFrom(' && ', ' || ', '; ', ' | ', '\n'));
    const lines = fc
      .array(part, { minLength: 1, maxLength: 4 })
      .map((parts) => `${parts.map(([text, command, then]) => text.replace('X', command) + then).join('')}true`);
    const folder = join(box.root, 'real');
    const contents = () =>
      Object.fromEntries(
        readdirSync(folder, { recursive: true, withFileTypes: true })
          .filter((entry) => entry.isFile())
          .map(({ parentPath, name }) => [join(parentPath, name), readFileSync(join(parentPath, name), 'utf8')]),
      );
    let known = 0;
    const holds = (line) => {
      rmSync(folder, { recursive: true, force: true });
      for (const [name, text] of Object.entries(FILES)) {
        mkdirSync(dirname(join(folder, name)), { recursive: true });
        writeFileSync(join(folder, name), text);
      }
      const { reach, writes } = effectsOf(line, folder);
      if (reach === 'anything') return;
      known++;
      const before = contents();
      spawnSync('bash', ['-c', line], { cwd: folder, env: { PATH: process.env.PATH }, stdio: 'ignore', timeout: 5000 });
      const after = contents();
      const changed = Object.keys({ ...before, ...after }).filter((path) => before[path] !== after[path]);
      const isNamed = (path) => reach === 'named' && writes.some((write) => `${path}/`.startsWith(`${write.path}/`));
      assert.deepEqual(
        changed.filter((path) => !isNamed(path)),
        [],
      );
    };
    fc.assert(fc.property(lines, holds), { seed: 25, numRuns: 200 });
    assert.ok(known > 60, `only ${known} lines were known`);
  });
});
