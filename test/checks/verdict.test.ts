import assert from 'node:assert/strict';
import { verdictText } from '../../src/checks/record';
import { verdictOf } from '../../src/checks/verdict';
import { createSandbox } from '../support/sandbox';

describe('the verdict from steps', () => {
  let box;
  before(() => {
    const scripts = { test: 'node test.js', lint: 'eslint .', gate: 'tsc && jest', start: 'node app.js' };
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

  const CHECKS = [
    ...['npm test', 'npm t', 'npm run lint', 'pnpm gate', 'yarn test:unit', 'node test.js', 'make test', 'make'],
    ...['npx vitest run', 'uv run pytest -q', 'python3 -m pytest', 'cd src && go test ./...', './gradlew check'],
    ...['CI=1 timeout 60 cargo clippy', 'bash -c "tsc --noEmit"', 'set -o pipefail; npm test | tail', 'npm test 2>&1'],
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
    assert.equal(text(ran('npm test', 1), edit(), ran('npm test', 1)), 'checks failed: npm test (as before this turn)');
    assert.equal(text(edit()), 'not checked');
  });

  it("knows the project's own checks", () => {
    const steps = [edit(), ran('./gate.sh --all', 2)];
    assert.deepEqual(
      [verdict(steps).state, verdict(steps, { projectChecks: ['./gate.sh --all'] }).state],
      ['unchecked', 'failed'],
    );
  });
});
