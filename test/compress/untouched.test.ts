import assert from 'node:assert/strict';
import { compress, MAX_OUTPUT_BYTES } from '../../src/compress/compress';
import { noticedOutputs, noticeFor } from '../../src/compress/notice';
import { fixture, times, word } from './samples';

const { output: testRun } = fixture('pytest-verbose');

function assertUntouched(reason: string, command: string, output = testRun) {
  assert.deepEqual(compress({ command, output, exitCode: 1 }), { text: output, changed: false, family: null, reason });
}

const COMMANDS = {
  'file-read': [
    'cat report.txt',
    '/bin/cat report.txt',
    'cd logs && tail -n 500 report.txt',
    "sed -n '1,200p' report.txt",
    'nl -ba report.txt | sed -n 1,200p',
    "awk 'NR < 200' report.txt",
    'LC_ALL=C sudo -u app head -200 report.txt',
    '< report.txt cat',
    'bash -lc "cd logs; cat report.txt"',
    "ssh build 'cat report.txt'",
    'docker exec app cat report.txt',
    "find . -name '*.txt' -exec cat {} +",
    'git ls-files | xargs -n1 cat',
    'for f in *.txt; do echo "$f"; cat "$f"; done',
    'while read -r line; do echo "$line"; done < report.txt',
    'echo "$(cat report.txt)"',
    'pytest > report.txt; cat report.txt',
    'npm test\ncat report.txt',
    'grep -n "" report.txt',
    'git -C app show HEAD~1:report.txt',
    'git blame report.txt',
    'python3 -c "print(open(\'report.txt\').read())"',
    "python - <<'EOF'\nprint(Path('report.txt').read_text())\nEOF",
    "node -e \"console.log(fs.readFileSync('report.txt', 'utf8'))\"",
    "perl -ne 'print if 1..200' report.txt",
    'unzip -p logs.zip report.txt',
    'powershell.exe -Command "Get-Content report.txt"',
    '$lines = Get-Content report.txt; $lines[0..200]',
    '$lines=gc report.txt; $lines',
    '(Get-Content report.txt)[0..200]',
    'Get-Content report.txt | Select-Object -Skip 10 -First 200',
    'Get-Content report.txt | ForEach-Object { $_ }',
    '[System.IO.File]::ReadAllText("report.txt")',
    'some-pager "/home/Ana María/.promptpilot/app/outputs/mf3k2a-x81b.txt"',
    'rg -n PASSED C:\\Users\\Ana\\.promptpilot\\app\\outputs\\mf3k2a-x81b.txt',
  ],
  'exact-data': [
    'git status -sb',
    'git log --format=%H',
    'git diff --name-only',
    'git format-patch -1 --stdout',
    'diff -u a b',
    'go test -json ./...',
    'eslint --format=json src',
    'kubectl get pods -o yaml',
    'pytest --collect-only',
    'make -n',
    'curl -s localhost:8080/report',
    'ps -ef',
    'Invoke-RestMethod http://localhost:8080/report',
    '(iwr localhost:8080/report).Content',
    'gh pr view 7 --comments',
    'aws s3 cp s3://depot/report.txt -',
    'kubectl -n shop describe pod web',
    'docker compose config',
    'terraform show',
  ],
  filtered: [
    'pytest -v | Select-String PASSED',
    'pytest -v | findstr PASSED',
    'pytest -v | grep PASSED',
    "pytest -v | awk '{print $1}'",
    'grep -rc TODO src',
    "grep -v '^#' app.conf",
  ],
  unsure: ['pytest; grep -rn fee src'],
  housekeeping: ['printf "%s" "$REPORT"'],
};

describe('output that is left alone', () => {
  for (const [reason, commands] of Object.entries(COMMANDS)) {
    for (const command of commands) it(`${reason}: ${JSON.stringify(command)}`, () => assertUntouched(reason, command));
  }

  for (const command of [
    'pytest -v 2>&1 | tail -200',
    'pytest -v | tee run.log',
    'Set-Location app; $env:CI = 1; pytest -v | Select-Object -Last 200',
    'gh run view 7 --log',
    'pytest -v api',
    'python3 -m pytest -p no:cacheprovider -v',
    'pnpm --filter api test',
    'docker compose logs api',
    'pytest -v | grep -v DEBUG',
    'source .venv/bin/activate && timeout 60 pytest -v; echo "exit $?"',
    "cat > test_a.py <<'EOF'\ncat = open('x')\nhead = 1\nEOF\npytest -v",
    "sed -i 's/a/b/' loans.py && pytest -v",
    "pytest -v --deselect 'cat or head'",
    'git stash && bin/test; git stash pop',
    'pytest \\\n  -v |\n  tail -200',
  ]) {
    it(`does not include ${JSON.stringify(command)}`, () => {
      assert.equal(compress({ command, output: testRun, exitCode: 1 }).family, 'pytest');
    });
  }

  it('includes a read of the file that our notice names', () => {
    const notice = noticeFor('/state/outputs/mf3k2a-x81b.txt');
    assert.deepEqual(noticedOutputs(JSON.stringify(notice)), ['mf3k2a-x81b']);
    assertUntouched('file-read', `./view ${notice.slice(notice.indexOf('/'), -1)}`);
  });

  it('includes JSON and JSON lines from any command', () => {
    const rows = times(200, (index) => JSON.stringify({ level: 'INFO', message: `request ${index} done` }));
    assertUntouched('structured-data', './export', rows);
    assertUntouched('structured-data', './export', JSON.stringify(Array(900).fill(0), null, 2));
  });

  it('includes tables, checklists and prose from unknown tools', () => {
    const table = times(200, (index) => `pod-${index}   Running   ${index % 7}   10:00:${10 + (index % 50)} ago`);
    assertUntouched('unrecognised', './pods', table);
    assertUntouched(
      'unrecognised',
      './doctor',
      times(200, (index) => `  ✓ found ${word(index)}`),
    );
    assertUntouched('unrecognised', './count', times(2_000, String));
  });

  it('includes short output, a small diff and binary data', () => {
    assertUntouched('short', 'pytest', testRun.slice(0, 1_900));
    assertUntouched('small-diff', 'git diff', fixture('git-diff-lockfile').output.slice(0, 5_000));
    assertUntouched('binary', 'pytest', `${testRun}\0`);
  });

  it('includes output that barely shrinks', () => {
    assertUntouched('barely-shrinks', 'make', times(400, (index) => `made ${word(index)}`) + 'done\n'.repeat(20));
  });

  it('includes a failed run whose only sign of trouble would be left out', () => {
    const passes = times(100, (index) => `  ✓ ${word(index)} survives an error`);
    assertUntouched('unsure', 'npm test', `${passes}100 passing\n`);
  });

  it('includes a flood of very short lines', () => {
    assertUntouched('too-many-lines', './count', '1\n2\n'.repeat(150_000));
  });

  it('includes output past the limit', () => {
    assert.ok(MAX_OUTPUT_BYTES >= 50e6);
    const { changed, reason } = compress({
      command: 'make',
      output: 'é'.repeat(MAX_OUTPUT_BYTES / 2 + 1),
      exitCode: 0,
    });
    assert.deepEqual([changed, reason], [false, 'too-large']);
  });

  it('includes any output on an internal error, which it names', () => {
    const { text, reason } = compress({ command: 'pytest', output: testRun, exitCode: 1, maxBytes: 1n });
    assert.equal(text, testRun);
    assert.match(reason, /^internal-error: TypeError/);
  });
});
