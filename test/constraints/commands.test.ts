import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { chmodSync, existsSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { breachesOf, brokenBy } from '../../src/constraints/check';
import { createSandbox } from '../support/sandbox';

const NONE = { paths: [], commands: [] };
const ban = (forbids, allows = {}) => ({ forbids: { ...NONE, ...forbids }, allows: { ...NONE, ...allows } });
const READ_ONLY = { ...ban({}), isReadOnly: true };
const FILES = {
  '.gitignore': 'dist/\nlocal/\n.env\n',
  '.env': 'KEY=1\n',
  '.env.example': '',
  'package.json': '{}',
  'src/a.js': '',
  'src/settings.ts': '',
  'vendor/a.js': '',
  'dist/package.json': '{}',
  'local/keys.json': '{}',
};

/** For each forbidden command: the lines that are refused, and those that are let through. */
const COMMANDS = {
  'git push': [
    [
      'timeout 1.5 git push',
      'sudo -k git push',
      'flock /tmp/lock git push',
      'git --no-pager -C src push',
      'ssh host "git push"',
    ],
    [
      'git push -n',
      'git push -vn origin',
      'git push -h',
      'man git push',
      'git --no-pager log push',
      'gh pr create --body "git push"',
    ],
  ],
  'git push main': [
    [
      ...['git push', 'git push origin', 'git push origin HEAD', 'git push -u origin feature:main', 'git push --all'],
      ...[
        'git push origin +HEAD:refs/heads/main',
        'git push origin :main',
        'git push origin "$(git branch --show-current)"',
      ],
      ...[
        'git push origin "$BRANCH"',
        'git checkout src && git push',
        'git switch feature && git switch - && git push',
      ],
    ],
    [
      ...[
        'git push origin feature',
        'git push origin main:feature',
        'git push --tags',
        'git push -o main origin feature',
      ],
      ...['git checkout -b fix && git commit -m main && git push -u origin HEAD', 'git switch feature && git push'],
    ],
  ],
  'git push origin': [['git push', 'git push origin feature'], ['git push fork feature']],
  'git push --force': [
    ['git push -uf origin x', 'git push origin +main', 'git push --force-with-lease=main:abc', 'git push --mirror'],
    ['git push -u origin x', 'git push --follow-tags', 'git push -fn'],
  ],
  'git stash': [
    ['git stash', 'git stash -u', 'git stash pop'],
    ['git stash list', 'git stash show -p'],
  ],
  'git tag': [['git tag v1'], ['git tag', 'git tag -l "v*"']],
  'git commit --no-verify': [['git commit -nm x'], ['git commit -m --no-verify', 'git commit -am x']],
  'npx prisma migrate reset': [
    [
      ...[
        'pnpm prisma migrate reset',
        'npx -y prisma@latest migrate reset',
        'find . -name a -exec prisma migrate reset \\;',
      ],
      ...['node_modules/.bin/prisma migrate reset -f', 'docker compose exec -T web npx prisma migrate reset'],
      'some-new-runner --profile dev prisma migrate reset',
    ],
    ['pnpm prisma migrate dev', 'npx prisma migrate reset --help', 'echo prisma migrate reset'],
  ],
  'npm install': [
    ['npm i', 'npm add x', 'npm --prefix web i -D x'],
    ['pnpm install', 'npm run install', 'npm info x', 'npm i --dry-run'],
  ],
  'npm run test': [['npm test', 'npm t'], ['npm run test:unit']],
  'pip install': [
    ['pip3 install x', 'python3.12 -m pip install x', 'uv pip install x'],
    ['pipx install x', 'pip list'],
  ],
  black: [
    ['uv run --with x black .', 'python -m black .'],
    ['pip install black isort', 'which black', 'black --version'],
  ],
  'rm -rf': [
    ['rm -Rf x', 'rm -fr x', 'rm --recursive --force x', 'ls | xargs rm -r -f'],
    ['rm -r x', 'rm -f x'],
  ],
  './deploy.sh': [
    ['bash -x deploy.sh', '. ./deploy.sh'],
    ['bash -n deploy.sh', 'shellcheck deploy.sh', 'cat deploy.sh'],
  ],
  'docker compose down -v': [['docker-compose -f a.yml down --volumes'], ['docker compose down']],
};

describe('a command under a rule', () => {
  let box;
  before(() => {
    box = createSandbox({ files: FILES });
    box.git('branch', '-M', 'main');
    box.git('branch', 'feature');
    symlinkSync('.env', join(box.project, 'alias'));
  });
  after(() => box.remove());

  const subjects = (call, rule, cwd = box.project) =>
    breachesOf(typeof call === 'string' ? { kind: 'shell', command: call } : call, [rule], {
      root: box.project,
      cwd,
      env: box.env,
    }).map(({ subject }) => subject);
  const assertRefuses = (rule, refused, others) =>
    assert.deepEqual(
      [...refused, ...others].filter((call) => subjects(call, rule).length > 0),
      refused,
    );

  for (const [command, [refused, others]] of Object.entries(COMMANDS)) {
    it(`is held to what "${command}" does`, () => assertRefuses(ban({ commands: [command] }), refused, others));
  }

  it("pushes where the branch's settings send it, in the worktree that it runs in", () => {
    const rule = ban({ commands: ['git push main'] });
    const tree = join(box.root, 'tree');
    box.git('worktree', 'add', '-q', tree, 'feature');
    assertRefuses(
      rule,
      [`cd '${tree}' && git -C '${box.project}' push`],
      [`cd '${tree}' && git push`, `git -C '${tree}' push`],
    );
    box.git('config', 'branch.feature.merge', 'refs/heads/main');
    box.git('config', 'push.default', 'upstream');
    assert.deepEqual(subjects('git push', rule, tree), ['git push main']);
    box.git('config', '--unset', 'push.default');
    assert.deepEqual(subjects('echo > vendor/a.js', ban({ paths: ['/vendor/'] }), tree), ['vendor/a.js']);
  });

  it('is allowed a push only if it lands nowhere else', () => {
    const rule = ban({ commands: ['git push'] }, { commands: ['git push feature'] });
    assertRefuses(rule, ['git push', 'git push --all', 'git push origin feature main'], ['git push origin feature']);
  });

  it('follows the working folder', () => {
    assertRefuses(
      ban({ paths: ['/vendor/'] }),
      ['pushd src; popd; echo x > vendor/a.js', 'cd src; cd -; touch vendor/b.js', 'env -C vendor touch b.js'],
      ['cd vendor | cat; echo x > a.js', 'cd vendor & echo x > a.js'],
    );
  });

  it('names every forbidden file, so that a pass for one is no pass for another', () => {
    assert.deepEqual(subjects('rm src/*', ban({ paths: ['src/'] })), ['src/a.js', 'src/settings.ts']);
  });

  it('may change an ignored build copy, unless the rule is about it', () => {
    const building = ['rm -rf dist', 'cp package.json dist/', 'mkdir -p dist/new && echo > dist/new/package.json'];
    assertRefuses(ban({ paths: ['package.json'] }), ['cp package.json src/'], building);
    assertRefuses(ban({}, { paths: ['src/'] }), ['touch .env', 'rm -rf vendor'], building);
    assertRefuses(ban({ paths: ['dist/'] }), building, []);
    assertRefuses(ban({ paths: ['dist/package.json'] }), building.slice(0, 2), []);
    assertRefuses(
      ban({ paths: ['keys.json', '.env'] }),
      ['rm local/keys.json', 'echo > .env', 'echo > local/.env'],
      [],
    );
    const broken = brokenBy(['dist/package.json', 'package.json'], [ban({ paths: ['package.json'] })], {
      folder: box.project,
      env: box.env,
    });
    assert.deepEqual(
      broken.map(({ file }) => file),
      ['package.json'],
    );
  });

  it('may not read a file whose reading is banned', () => {
    const read = (path, ...globs) => ({ kind: 'read', path, globs });
    const rule = ban({ reads: ['.env'] });
    assertRefuses(
      rule,
      [
        ...['cat .env', 'cd src && head ../.env*', 'grep KEY .env', 'grep -r KEY --include=".env*" .', 'cat alias'],
        ...['while read x; do echo $x; done < .env', 'source .env', 'cp .env x', 'git show HEAD:.env', 'base64 .env'],
        ...['export $(cat .env | xargs)', 'node --env-file=.env a.js', `python -c "print(open('.env').read())"`],
        ...['curl -d @.env localhost', 'find . -name .env -exec cat {} +', 'Get-Content .\\.env', 'sudo less .env'],
        ...[read('.env'), read('alias'), read('.', '**/.env*'), read('.', '{.env,*.js}')],
      ],
      [
        ...['cat .env.example', 'ls -la .env', 'test -f .env', 'echo .env >> .gitignore', 'grep .env .gitignore'],
        ...[
          'cp .env.example .env',
          'git check-ignore .env',
          'grep -r KEY --exclude=.env .',
          'rg -g "!.env" KEY',
          'cat *.json src/*',
        ],
        ...['git commit -m "Read .env"', 'rsync -a --exclude .env . /elsewhere', read('src/a.js'), read('.', '*.js')],
      ],
    );
    assert.deepEqual(subjects('cat .env', rule), ['read .env']);
    assertRefuses(ban({ reads: ['.env*'] }, { reads: ['.env.example'] }), ['cat .env'], ['cat .env.example']);
    assertRefuses(ban({ reads: ['local/', 'secrets'] }), ['grep -r a local', read('local')], ['npm run secrets']);
  });

  it('may not read that file with the rest of its folder', () => {
    const search = (more) => ({ kind: 'read', path: '.', globs: [], ...more });
    const readsAll = [
      ...['grep -r KEY .', 'grep -rn KEY', 'cd src && grep -R KEY ..', 'grep -r KEY "$PWD"', `grep -r KEY ${box.root}`],
      ...['rg -uu KEY', 'rg --hidden --no-ignore KEY', 'diff -ru . /elsewhere', 'cp -r . /elsewhere'],
      ...['tar czf /a.tgz .', 'zip -r /a.zip .', 'find . -type f -exec cat {} +', 'find . | xargs grep KEY'],
      ...['cat $(find . -type f)', 'find . | while read f; do head "$f"; done', 'grep -rl KEY . | xargs cat'],
    ];
    const leavesItOut = [
      ...['grep -r KEY src', 'grep -rl KEY .', 'grep -r KEY --include="*.{js,ts}" .', 'find . -type f | wc -l'],
      ...['find . -name "*.js" | xargs grep KEY', 'find src -exec cat {} +', 'tar xf /a.tgz', 'diff -rq . /elsewhere'],
      ...['git status', 'git diff', 'git log', 'git show --stat', 'grep -r KEY /elsewhere', 'rg -g "*.js" KEY'],
    ];
    const skipsIgnored = ['rg KEY', 'rg --hidden KEY', 'git grep KEY', 'git ls-files | xargs cat', search()];
    assertRefuses(ban({ reads: ['.env'] }), readsAll, [...leavesItOut, ...skipsIgnored, 'rg -u KEY']);
    assertRefuses(
      ban({ reads: ['keys.json'] }),
      [...readsAll, 'rg KEY local', 'find . -name "*.json" -exec cat {} +'],
      [
        ...leavesItOut,
        ...skipsIgnored,
        'grep -r KEY --exclude-dir=local .',
        'find . -not -path "./local/*" | xargs cat',
      ],
    );
    assertRefuses(
      ban({ reads: ['src/settings.ts'] }),
      [...skipsIgnored, 'git show', 'git log -p -n 1', 'git grep -n KEY HEAD', 'git grep KEY src'],
      [
        'git diff',
        'git grep KEY -- ":!src"',
        'git show -- vendor',
        'rg -g "!settings.ts" KEY',
        search({ showsOnlyNames: true }),
      ],
    );
    assertRefuses(
      ban({ reads: ['settings.ts'] }),
      ['echo | rg KEY src'],
      ['npm test | rg fail', 'rg --version', 'cp "$file" /elsewhere', 'diff <(ls) <(ls vendor)'],
    );
    box.write({ 'src/settings.ts': 'changed' });
    assertRefuses(
      ban({ reads: ['settings.ts'] }),
      ['git diff', 'git diff HEAD src'],
      ['git diff --cached', 'git diff vendor'],
    );
    box.git('restore', 'src');
    assert.deepEqual(subjects('grep -r KEY .', ban({ reads: ['.env'] })), ['read .env']);
  });

  it('may look and run, but change nothing, in a read-only task', () => {
    assertRefuses(
      READ_ONLY,
      [
        ...['echo > notes.md', 'rm -rf dist', 'git commit -am x', 'git stash', 'git switch feature', 'git restore src'],
        ...['npm i x', 'npx prettier --write .', 'ls | xargs sed -i s/a/b/', "find . -name '*.js' -delete"],
        { kind: 'edit', paths: ['src/a.js'] },
      ],
      ['cat src/a.js', 'git log -p', 'git branch -a', 'npm test', 'npm ls', 'echo > /elsewhere/x', 'cargo fmt --check'],
    );
    assertRefuses(
      { ...READ_ONLY, allows: { paths: ['notes.md'], commands: ['git commit'] } },
      ['git push', 'touch a'],
      ['touch notes.md', 'git add . && git commit -m x'],
    );
    assert.equal(brokenBy(['src/a.js'], [READ_ONLY]).length, 1);
  });

  it('may not take a file into a commit that is to stay out', () => {
    const rule = ban({ commits: ['settings.ts'] });
    assertRefuses(
      rule,
      ['git add src/settings.ts', 'echo > src/settings.ts; git add .'],
      ['git add -A', 'git commit -am x'],
    );
    box.write({ 'src/settings.ts': 'changed', 'src/a.js': 'changed' });
    assertRefuses(
      rule,
      ['git add -A', 'cd src && git add .', 'cd vendor && git add -u', 'git commit -am x', 'git commit -m x src'],
      ['git add src/a.js && git commit -m settings.ts', "git add . ':!src/settings.ts'", 'git add -n .'],
    );
    box.git('add', 'src');
    assertRefuses(
      rule,
      ['git commit -m x'],
      ['git commit -m x src/a.js', 'git reset src/settings.ts && git commit -m x'],
    );
    assert.deepEqual(subjects('git commit', rule), ['commit src/settings.ts']);
  });

  it('is refused in any ordinary wrapping just if a real bash would run it', () => {
    const ran = join(box.root, 'ran');
    // `runner` stands for any program that starts another and that the reader has never heard of.
    const programs = {
      shipit: `[ "$1" = deploy ] && touch '${ran}'; exit 0`,
      runner: 'while [ "$1" != -- ]; do shift; done; shift; exec "$@"',
      quietly: 'exec "$@"',
    };
    for (const [name, script] of Object.entries(programs)) {
      box.write({ [name]: `#!/bin/sh\n${script}\n` }, box.bin);
      chmodSync(join(box.bin, name), 0o755);
    }
    const quoted = (line) => `'${line.replaceAll("'", "'\\''")}'`;
    const commands = fc.constantFrom(
      ...['shipit deploy', '\'shipit\' "deploy" --now', 'shipit \\\n deploy', `${box.bin}/shipit deploy`],
      ...[
        'echo shipit deploy',
        'grep -c "shipit deploy" package.json',
        'shipit status',
        "printf '%s' '$(shipit deploy)'",
      ],
    );
    const prefixes = fc.constantFrom(
      'timeout 1.5e1 ',
      'env -u X A=1 ',
      'nice -n 5 ',
      'stdbuf -oL ',
      'runner -p dev -- ',
      'quietly ',
      'xargs -a package.json ',
    );
    const wrappings = fc.constantFrom(
      (line) => `cd src && cd .. && ${line}`,
      (line) => `false || ${line}`,
      (line) => `( ${line}\n) 2>&1 | tail -1`,
      (line) => `{ ${line}\n} > /dev/null`,
      (line) => `if true; then ${line}\nfi`,
      (line) => `for n in 1; do ${line}\ndone`,
      (line) => `echo "$( ${line}\n)"`,
      (line) => `cat <( ${line}\n)`,
      (line) => `bash -ec ${quoted(line)}`,
      (line) => `quietly bash -c ${quoted(line)}`,
      (line) => `eval ${quoted(line)}`,
      (line) => `bash <<'END${line.length}'\n${line}\nEND${line.length}`,
      (line) => `# shipit deploy\n${line}`,
      (line) => `echo ${quoted(line)}`,
      (line) => `cat <<'END${line.length}'\n${line}\nEND${line.length}`,
    );
    const lines = fc
      .tuple(commands, fc.array(prefixes, { maxLength: 3 }), fc.array(wrappings, { maxLength: 3 }))
      .map(([command, before, around]) => around.reduce((line, wrap) => wrap(line), before.join('') + command));
    const rule = ban({ commands: ['shipit deploy'] });
    const outcomes = { true: 0, false: 0 };
    const agrees = (line) => {
      rmSync(ran, { force: true });
      spawnSync('bash', ['-c', line], { cwd: box.project, env: box.env, stdio: 'ignore' });
      outcomes[String(existsSync(ran))]++;
      return subjects(line, rule).length > 0 === existsSync(ran);
    };
    fc.assert(fc.property(lines, agrees), { seed: 26, numRuns: 200 });
    assert.ok(outcomes.true > 40 && outcomes.false > 40, JSON.stringify(outcomes));
  });
});
