import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import fc from 'fast-check';
import { breachesOf, brokenBy } from '../../src/constraints/check';
import { createSandbox, repositoryRoot } from '../support/sandbox';
import { added } from './typed';

const RULES = ['Never touch package.json', 'Never edit db/migrations/', 'never push', 'never run npm publish'];

const REFUSED = {
  'package.json': [
    'echo {} > package.json',
    'echo {}>>./package.json',
    'npm test &> "package.json"',
    "cat > package.json <<'EOF'\n{}\nEOF",
    'jq . package.json | tee package.json',
    'jq .a=1 package.json > t && mv t package.json',
    "sed -i 's/a/b/' package.json",
    "sed -i '' -e 's/a/b/' src/a.ts package.json",
    "perl -pi -e 's/a/b/' package.json",
    'cp src/a.ts package.json',
    'cp /elsewhere/package.json .',
    'mv package.json old.json',
    'rm -f *.json',
    'git rm package.json',
    'cd src && echo > ../package.json',
    '(cd src; ls); echo > package.json',
    'echo > src/../package.json',
    'echo > "$PWD/package.json"',
    'echo > shortcut',
    'bash -lc "echo > package.json"',
    'if true; then sudo -u me tee package.json; fi',
    "apply_patch <<'EOF'\n*** Begin Patch\n*** Update File: package.json\n*** End Patch\nEOF",
    'Set-Content -Path .\\package.json -Value x',
  ],
  'PACKAGE.JSON': ['echo > PACKAGE.JSON'],
  'db/migrations/2.sql': [
    'cd db; cd migrations; touch 2.sql',
    'echo > linked/2.sql',
    'cp src/a.ts db/migrations/2.sql',
  ],
  'db/migrations': ['rm -rf db', 'mv db/migrations old'],
  'git push': [
    'git push',
    'git add . && git commit -m x && git push origin main',
    'git -C src push',
    'A=1 /usr/bin/git push',
    'echo "$(git push)"',
    'echo `git push`',
    "sh -c 'git push'",
    'timeout 30 git push 2>&1 | tail',
    'git \\\n  push',
    'bash <<EOF\ngit push\nEOF',
  ],
  'npm publish': ['npm publish --access public', 'npm.cmd publish'],
};

const LET_THROUGH = [
  'cat package.json',
  'cat package.json > copy.txt',
  'wc -l < package.json 2>&1',
  'cp package.json backup.json',
  'cp package.json /elsewhere/',
  "sed -n '1,5p' package.json",
  "sed -i 's/package.json/x/' src/a.ts",
  'git diff package.json',
  'git add package.json',
  'git checkout -- package.json',
  'ls db/migrations > list.txt',
  'echo > package.json.bak',
  'echo > node_modules/a/package.json',
  'cd /elsewhere && echo > package.json',
  'cd "$DIR" && echo > package.json',
  'rm shortcut',
  'echo "a > package.json"',
  'grep "git push" docs',
  'grep -r git push',
  'echo git push',
  'ls # then git push > package.json',
  'git commit -m "git push; rm package.json"',
  "git commit -m \"$(cat <<'EOF'\nDon't (yet)\ngit push\nEOF\n)\"",
  'cat > notes.md <<EOF\ngit push\necho > package.json\nEOF',
  "echo '`git push`'",
  'git stash push',
  'git log --grep push',
  'git push --dry-run',
  'git help push',
  'npm run publish-docs',
  'command -v npm',
];

describe('a tool call', () => {
  let box;
  before(() => {
    box = createSandbox({ git: false, files: { 'package.json': '{}', 'src/a.ts': '', 'db/migrations/1.sql': '' } });
    symlinkSync('package.json', join(box.project, 'shortcut'));
    symlinkSync('db/migrations', join(box.project, 'linked'));
    symlinkSync('db/migrations/new.sql', join(box.project, 'dangling'));
    symlinkSync(box.project, join(box.root, 'alias'));
  });
  after(() => box.remove());

  const constraints = RULES.map((text) => added(text));
  const refusal = (call, rules = constraints, cwd = box.project) =>
    breachesOf(call, rules, { root: box.project, cwd, env: box.env })[0] ?? null;
  const broken = (files, rules) => brokenBy(files, rules, { folder: box.project, env: box.env });
  const shell = (command, rules = constraints) => refusal({ kind: 'shell', command }, rules)?.subject;
  const edit = (path, cwd = box.project) => refusal({ kind: 'edit', paths: [path] }, constraints, cwd)?.subject;

  for (const [subject, commands] of Object.entries(REFUSED)) {
    for (const command of commands) {
      it(`is refused: ${JSON.stringify(command)}`, () => assert.equal(shell(command), subject));
    }
  }

  for (const command of LET_THROUGH) {
    it(`is let through: ${JSON.stringify(command)}`, () => assert.equal(shell(command), undefined));
  }

  it('is followed through "..", links and letter case', () => {
    assert.equal(edit(join(box.project, 'package.json')), 'package.json');
    assert.equal(edit('../package.json', join(box.project, 'src')), 'package.json');
    assert.equal(edit('DB/Migrations/1.sql'), 'DB/Migrations/1.sql');
    assert.equal(edit('linked/deep/3.sql'), 'db/migrations/deep/3.sql');
    assert.equal(edit('dangling'), 'db/migrations/new.sql');
    assert.equal(edit(join(box.root, 'alias', 'package.json')), 'package.json');
    assert.equal(edit('db/migrations/../seed.sql'), undefined);
    assert.equal(edit('../package.json'), undefined);
  });

  it("is refused with the user's words for any file of a patch, and not for a line in one", () => {
    const patch = (body) => refusal({ kind: 'patch', patch: `*** Begin Patch\r\n${body}\r\n*** End Patch` });
    for (const action of ['Add File', 'Update File', 'Delete File', 'Move to']) {
      assert.equal(patch(`*** Update File: src/a.ts\r\n*** ${action}: package.json`).constraint.text, RULES[0]);
    }
    assert.equal(patch('*** Update File: src/a.ts\r\n+*** Update File: package.json'), null);
  });

  it('is held to the whole of a forbidden command', () => {
    const rules = ['never force push', 'never push to main', 'never run `rm -rf`'].map((text) => added(text));
    const refused = ['git push -f', 'git push --force-with-lease', 'git push origin HEAD:main', 'rm -r -f x'];
    const others = ['git push origin topic', 'git push origin main-menu', 'rm x'];
    assert.deepEqual(
      [...refused, ...others].filter((command) => shell(command, rules)),
      refused,
    );
  });

  it('may write outside the project under "only touch"', () => {
    const rules = [added('only touch src/')];
    assert.equal(shell('echo > src/b.ts 2>/dev/null; echo > /elsewhere/log', rules), undefined);
    assert.equal(shell('echo > b.ts', rules), 'b.ts');
  });

  it('may generate what must not be edited by hand', () => {
    const rules = [added('never edit package.json by hand')];
    assert.equal(refusal({ kind: 'edit', paths: ['package.json'] }, rules).subject, 'package.json');
    assert.equal(shell('node generate.js > package.json', rules), undefined);
    assert.deepEqual(broken(['package.json'], rules), []);
  });

  it('that hides its write in a script is caught from the files', () => {
    assert.equal(shell(`node -e "fs.writeFileSync('package.json', '')"`), undefined);
    assert.deepEqual(broken(['src/a.ts', 'package.json'], constraints), [
      { constraint: constraints[0], file: 'package.json' },
    ]);
  });

  it('is never refused for a line that is broken, deep or huge', () => {
    const pieces = fc.constantFrom(...'( ) $( ` " \' \\ < << > | & ; # ${ [[ cd sh -c eval x \0'.split(' '), '\n', ' ');
    const lines = fc.array(pieces, { maxLength: 20 }).map((parts) => parts.join(''));
    fc.assert(
      fc.property(lines, (line) => shell(line) === undefined),
      { seed: 22, numRuns: 1000 },
    );
    for (const piece of ['(', '$(', 'sudo ', '"', 'a ']) assert.equal(shell(piece.repeat(50_000)), undefined);
    assert.equal(shell(`echo > ${'a/'.repeat(50_000)}b`), undefined);
  });

  it('is checked without a package or a language table, which the hook has no time to load', () => {
    const { metafile } = buildSync({
      absWorkingDir: repositoryRoot,
      entryPoints: ['src/constraints/check.ts'],
      platform: 'node',
      bundle: true,
      write: false,
      metafile: true,
    });
    assert.deepEqual(
      Object.keys(metafile.inputs).filter((path) => /node_modules|languages|src\/text/.test(path)),
      [],
    );
  });
});
