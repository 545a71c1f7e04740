import assert from 'node:assert/strict';
import { commandLabel } from '../../src/agents/steps';
import { verdictText } from '../../src/checks/record';
import { covers, verdictOf } from '../../src/checks/verdict';
import { createSandbox } from '../support/sandbox';

describe('the verdict from steps', () => {
  let box;
  before(() => {
    const scripts = { test: 'node test.js', lint: 'eslint .', gate: 'tsc && jest', start: 'node app.js' };
    Object.assign(scripts, {
      validate: 'concurrently "jest -i" "tsc -b"',
      e2e: 'jest || true',
      spec: 'echo none yet',
      verify: 'jest && prettier --check .',
    });
    box = createSandbox({ git: false, files: { 'package.json': JSON.stringify({ scripts }), 'src/a.js': '' } });
  });
  after(() => box.remove());

  const edit = (path = 'src/a.js') => ({ kind: 'edit', path, checkout: '', hasFailed: false });
  const ran = (command, exitCode = 0, output = '', more = {}) => ({
    kind: 'command',
    command,
    exitCode,
    output,
    ...more,
  });
  const says = (text) => ({ kind: 'message', from: 'agent', text });

  function verdict(steps, { files = [{ path: 'src/a.js' }], ownRuns = [], projectChecks = [] } = {}) {
    const timed = steps.map((step, index) => ({ id: `${index}`, at: index * 10, endedAt: index * 10 + 5, ...step }));
    return verdictOf({ root: box.project, steps: timed, files, ownRuns, projectChecks });
  }
  const stateAfterEdit = (...steps) => verdict([edit(), ...steps]).state;

  it('looks at each changed file as often for 300 commands as for 3', () => {
    function looksFor(count) {
      let looks = 0;
      const counted = (file) => new Proxy(file, { get: (target, name) => ++looks && target[name] });
      const files = Array.from({ length: 50 }, (_, n) => counted({ path: `src/${n}.js`, during: 'node make.js' }));
      const others = Array.from({ length: count }, (_, n) => ran(`node probe.js ${n} > out/${n}.js`));
      assert.equal(verdict([ran('node make.js'), ...others, ran('npm test')], { files }).state, 'passed');
      return looks;
    }
    assert.equal(looksFor(300), looksFor(3));
  });

  const CHECKS = [
    ...['npm test', 'npm t', 'npm run lint', 'pnpm gate', 'yarn test:unit', 'node test.js', 'make test', 'make'],
    ...['npx vitest run', 'uv run pytest -q', 'python3 -m pytest', 'cd src && go test ./...', './gradlew check'],
    ...['CI=1 timeout 60 cargo clippy', 'bash -c "tsc --noEmit"', 'set -o pipefail; npm test | tail', 'npm test 2>&1'],
    ...['npm -w web test', 'pnpm --filter web test', 'yarn workspace web test', 'make -C src test', 'pnpm vitest'],
    ...['docker compose exec web pytest', 'bundle exec rspec', 'cross-env A=1 jest', 'pytest -v', 'npm run validate'],
  ];
  for (const command of CHECKS) {
    it(`goes by the exit code of ${command}`, () => {
      assert.deepEqual([stateAfterEdit(ran(command)), stateAfterEdit(ran(command, 1))], ['passed', 'failed']);
    });
  }

  const NO_EVIDENCE = [
    ...[
      'npm start',
      'npm ci',
      'pip install pytest',
      'npm install -D jest',
      'pytest --version',
      'pytest --collect-only',
    ],
    ...['grep -r "npm test" docs', 'echo npm test', 'git commit -m "fix jest"', 'cat pytest.ini', 'which tsc'],
    ...['pkill -f vitest', 'pgrep jest', 'docker exec -d web pytest', 'npx tsc -v', 'pytest -V', 'make -n test'],
    ...['make -i test', 'ruff check --exit-zero', 'npx jest --clearCache', 'npx vitest list', 'cd .. && pytest'],
    ...['npm run e2e', 'npm run spec'],
    ...[
      'gcc a.c && ./a.out | tail',
      'npm test | tail',
      'npm test || true',
      'npm test; echo done',
      'npm test &',
      'npm test > log; cat log',
    ],
  ];
  for (const command of NO_EVIDENCE) {
    it(`takes exit code 0 of ${command} for no pass`, () => assert.equal(stateAfterEdit(ran(command)), 'unchecked'));
  }

  it('lets a summary settle a hidden exit code, unless something may have been filtered out or went wrong after it', () => {
    const hidden = (output, command = 'pytest | tail -20') => stateAfterEdit(ran(command, 0, output));
    assert.equal(hidden('=== 12 passed, 1 xfailed in 0.1s ==='), 'passed');
    assert.equal(hidden('=== 1 failed, 12 passed in 0.1s ==='), 'failed');
    assert.equal(hidden('Required test coverage of 90% not reached\n=== 12 passed in 0.1s ==='), 'unchecked');
    assert.equal(hidden('12 passed', 'pytest | grep -o "[0-9]* passed"'), 'unchecked');
    assert.equal(hidden('ok  \tshop/a\t0.1s', 'go test ./... | head -1'), 'unchecked');
    assert.equal(hidden('12 passed', 'tsc; pytest | tail -1'), 'unchecked');
  });

  for (const [command, output] of [
    ['npx vitest run | tail -5', ' Test Files  1 failed | 2 passed (3)\n      Tests  5 passed (5)\n   Duration  1s'],
    ['npx jest | tail -3', 'Tests:       5 passed, 5 total\nSnapshots:   0 total\nTime:        1 s'],
    ['node --test | tail', '# tests 3\n# pass 2\n# fail 0\n# cancelled 1'],
    ['pytest | tail -3', '!!! KeyboardInterrupt !!!\n=== 3 passed in 9s ==='],
    ['timeout 60 go test ./... | tail', 'ok  \tshop/a\t0.1s'],
    ['npm test --workspaces | tail -2', '  4 passing (3ms)'],
    ['npm run verify | tail', '  4 passing (3ms)\n[warn] Code style issues found in 2 files.'],
    ['ruff check >/dev/null; echo "All checks passed!"', 'All checks passed!'],
  ]) {
    it(`takes a summary that speaks for only a part of ${command} for no pass`, () => {
      assert.notEqual(stateAfterEdit(ran(command, 0, output)), 'passed');
    });
  }

  it('takes a whole summary of Jest or Vitest, but none from a run that was cut off', () => {
    for (const output of [
      'Test Suites: 2 passed, 2 total\nTests: 5 passed',
      ' Test Files  2 passed\n  Tests  5 passed',
    ])
      assert.equal(stateAfterEdit(ran('npm run gate | tail', 0, output)), 'passed');
    assert.equal(stateAfterEdit(ran('go test ./...', null, 'ok  \tshop/a\t0.1s')), 'unchecked');
  });

  it('lets no pass stand beside a line with a check that failed for an unknown reason', () => {
    const doubtful = ran('npm install && npm test', 1);
    assert.equal(stateAfterEdit(ran('npm run lint'), doubtful), 'unchecked');
    assert.equal(stateAfterEdit(ran('npm test'), doubtful), 'unchecked');
    assert.equal(stateAfterEdit(doubtful, ran('npm test')), 'passed');
  });

  it("keeps one package's result apart from another's", () => {
    for (const [failing, passing] of [
      ['npm test --workspace=api', 'npm test --workspace=web'],
      ['make --directory=api test', 'make --directory=web test'],
      ['pytest tests/test_cart.py', 'npm test'],
      ['cd src && pytest test_cart.py', 'pytest'],
      ['npx playwright test cart.spec.ts', 'npm run gate'],
    ])
      assert.equal(stateAfterEdit(ran(failing, 1), ran(passing)), 'failed', failing);
    assert.equal(stateAfterEdit(ran('npx jest typo.test.js', 1), ran('npm run gate')), 'passed');

    const standsForAll = (command) => covers(verdict([edit(), ran(command)]).runs[0], 'npm test', box.project);
    const parts = ['cd src && npm ci && npm test', 'cd src && npm test > log', 'npm test --workspace=web'];
    assert.deepEqual(parts.filter(standsForAll), []);
    assert.ok(standsForAll('npm ci && npm run -s test'));
  });

  it('sees a change by a script of many lines, or by a tool', () => {
    const script = `python3 - <<'EOF'\n${'rewrite()\n'.repeat(30)}EOF`;
    const stateAfter = (step, file) =>
      verdict([edit(), ran('npm test'), step], { files: [{ path: 'src/a.js', ...file }] }).state;
    assert.equal(stateAfter(ran(script), { during: commandLabel(script) }), 'unchecked');
    assert.equal(stateAfter({ kind: 'tool', name: 'rename' }, { during: 'rename', changedAt: null }), 'unchecked');
    assert.equal(stateAfter({ kind: 'subagent' }, { during: 'a subagent', changedAt: 22 }), 'unchecked');
    assert.equal(stateAfter({ kind: 'subagent' }, { during: 'a subagent', changedAt: 2 }), 'passed');
  });

  it('takes nothing from a run on the old code, while the work is stashed', () => {
    const failed = ran('npm test', 1);
    assert.equal(stateAfterEdit(failed, ran('git stash && npm test && git stash pop')), 'failed');
    assert.equal(stateAfterEdit(failed, ran('git stash -q'), ran('npm test'), ran('git stash pop')), 'failed');
    assert.equal(stateAfterEdit(ran('git stash'), failed, ran('git stash pop && npm test')), 'passed');
    assert.equal(stateAfterEdit(ran('git stash list'), ran('npm test')), 'passed');
  });

  it("takes no failure from another program's exit code, and no pass from a run of nothing", () => {
    assert.equal(stateAfterEdit(ran('npm install && npm test', 1)), 'unchecked');
    assert.equal(stateAfterEdit(ran('pytest', 127)), 'unchecked');
    assert.equal(stateAfterEdit(ran('cargo test missing', 0, 'running 0 tests')), 'unchecked');
    assert.equal(stateAfterEdit(ran('npm test', null, '', { isBackground: true })), 'unchecked');
  });

  it('never reads the prose', () => {
    assert.equal(stateAfterEdit(says('All 12 tests passed.')), 'unchecked');
    assert.equal(stateAfterEdit(ran('npm test', 1), says('All tests pass.')), 'failed');
  });

  it('counts only what ran after the last change to code', () => {
    assert.equal(stateAfterEdit(ran('npm test'), edit()), 'unchecked');
    assert.equal(stateAfterEdit(ran('npm test'), ran('echo x > src/a.js')), 'unchecked');
    assert.equal(stateAfterEdit(ran('npm test && echo x > src/a.js')), 'unchecked');
    assert.equal(stateAfterEdit(ran('npm test', 1), edit(), ran('npm test')), 'passed');
    assert.equal(stateAfterEdit(ran('npm test'), edit('README.md'), ran('git commit -am fix')), 'passed');
    assert.equal(
      verdictText(verdict([ran('echo x > src/a.js && npm test', 1, '1 failing')])),
      'checks failed: npm test',
    );
    const formatted = { files: [{ path: 'src/a.js', during: 'node format.js' }] };
    assert.equal(verdict([edit(), ran('npm test'), ran('node format.js')], formatted).state, 'unchecked');
    assert.equal(verdict([edit(), ran('npm test'), ran('node format.js')], { files: null }).state, 'unchecked');
    assert.equal(stateAfterEdit(ran('npm test', 0, '', { at: 0, endedAt: 1 })), 'unchecked');
  });

  it('needs no check for prose, or for what a check itself leaves behind', () => {
    assert.equal(verdict([edit('docs/use.md')], { files: [{ path: 'docs/use.md' }] }).state, 'none');
    assert.equal(verdict([ran('npm test')], { files: [{ path: 'coverage.json', during: 'npm test' }] }).state, 'none');
  });

  it('lets no other check, and no selected test, hide a failure', () => {
    assert.equal(stateAfterEdit(ran('npm test', 1), ran('npm run lint')), 'failed');
    assert.equal(stateAfterEdit(ran('pytest', 1), ran('pytest -k cart')), 'failed');
    assert.equal(stateAfterEdit(ran('npm test', 1), ran('npm test | head -3')), 'failed');
    assert.equal(stateAfterEdit(ran('npm test', 1), ran('npm run test')), 'passed');
    assert.equal(stateAfterEdit(ran('pytest tests/typo.py', 4), ran('pytest')), 'passed');
  });

  it('says which checks ran, whether only in part, and whether one was failing before', () => {
    const text = (...steps) => verdictText(verdict(steps));
    assert.equal(
      text(edit(), ran('npm run lint'), ran('pytest tests/test_cart.py')),
      'checks passed: npm run lint, pytest tests/test_cart.py (selected tests only)',
    );
    const failing = () => ran('npm test', 1, '1 failing');
    assert.equal(text(failing(), edit(), failing()), 'checks failed: npm test (as before this turn)');
    assert.equal(text(edit()), 'not checked');
  });

  it('lets no new failure hide behind an old one', () => {
    const OLD = 'FAILED test_1.py::test_tax - line 12\n=== 1 failed, 9 passed in 0.31s ===';
    const isOld = (output, old = OLD) =>
      verdict([ran('pytest', 1, old), edit(), ran('pytest', 1, output)]).runs[0].failedBefore ?? false;
    assert.equal(isOld('FAILED test_1.py::test_tax - line 14\n== 1 failed, 10 passed in 12.50s =='), true);
    for (const output of [
      `FAILED test_1.py::test_sum - line 3\n${OLD}`,
      OLD.replace('tax', 'sum'),
      OLD.replace('test_1', 'test_2'),
      OLD.replace('1 failed', '2 failed'),
    ])
      assert.equal(isOld(output), false, output);
    assert.deepEqual([isOld('', ''), isOld('# fail 2', '# fail 1')], [false, false]);
  });

  it('takes a run with other variables for another check', () => {
    for (const line of [
      'SKIP=1 npm test',
      'env SKIP=1 npm test',
      'export SKIP=1; npm test',
      'SKIP=1 sh -c "npm test"',
    ]) {
      assert.equal(stateAfterEdit(ran('npm test', 1), ran(line)), 'failed', line);
      assert.equal(covers(verdict([edit(), ran(line)]).runs[0], 'npm test', box.project), false, line);
    }
    assert.match(verdict([edit(), ran('SKIP=1 npm test && git status')]).runs[0].command, /^SKIP=1 npm test$/);
    for (const line of ['CI=1 NO_COLOR=1 npm test', 'SKIP=1 true; npm test'])
      assert.equal(stateAfterEdit(ran('npm test', 1), ran(line)), 'passed', line);
  });

  it("knows the project's own checks", () => {
    const steps = [edit(), ran('./gate.sh --all', 2)];
    assert.deepEqual(
      [verdict(steps).state, verdict(steps, { projectChecks: ['./gate.sh --all'] }).state],
      ['unchecked', 'failed'],
    );
  });
});
