import { structuredPatch } from 'diff';
import {
  type Comparison,
  planReplay,
  type ReplayRequest,
  replay,
  replaySummary,
  spendingQuestion,
} from '../routing/replay';
import { oneLine } from '../text/clip';
import { count } from '../text/numbers';
import { timeText } from '../text/time';
import {
  canAsk,
  confirm,
  EXIT,
  interruption,
  labelled,
  paint,
  print,
  printable,
  printJson,
  progress,
  UsageError,
  warn,
} from './output';

const SUBJECT_CHARACTERS = 80;
const FEWEST_BETWEEN_REPORTS = 10;
const DIFF_LINES = 12;
const DIFF_TIMEOUT_MS = 1000;

/** Returns the exit code. */
export async function runReplay(options: ReplayRequest & { json?: boolean; yes?: boolean }): Promise<number> {
  const plan = await planReplay(options);
  for (const warning of plan.warnings) warn(warning);
  const question = spendingQuestion(plan);
  if (question) progress(plan.normalizer.description);
  if (question && !options.yes) {
    if (!canAsk())
      throw new UsageError('This replay would spend on a model. Add --yes to allow it, or --normalizer heuristic.');
    if (!(await confirm(printable(question)))) return EXIT.failed;
  }

  const report = await replay(plan, { signal: interruption(), onProgress: showProgress });
  if (process.stderr.isTTY) process.stderr.write('\r\x1b[K');
  if (options.json) {
    printJson({ version: 1, ...report });
  } else if (report.planned === 0) {
    print('Nothing to replay: no prompt or shortened output is recorded for this workspace.');
  } else {
    const notable = report.comparisons.filter((comparison) => comparison.outcome !== 'same');
    print([...notable.map(describe), printable(labelled(replaySummary(report)))].join('\n\n'));
  }
  return report.cancelled ? EXIT.failed : EXIT.done;
}

function showProgress(done: number, total: number): void {
  const text = `Replaying ${count(done + 1)} of ${count(total)}`;
  if (process.stderr.isTTY) process.stderr.write(`\r${text} (Ctrl+C cancels)`);
  else if (done % Math.max(FEWEST_BETWEEN_REPORTS, Math.ceil(total / 10)) === 0) progress(text);
}

function describe({ at, subject, outcome, change, before, after }: Comparison): string {
  const title = paint('bold', `${timeText(at)}  ${oneLine(printable(subject), SUBJECT_CHARACTERS)}`, process.stdout);
  const details = [
    `${outcome}: ${oneLine(printable(change), 300)}`,
    ...(before && after ? changedLines(before.text, after.text) : []),
  ];
  return [title, ...details].join('\n  ');
}

function changedLines(before: string, after: string): string[] {
  const patch = structuredPatch('', '', `${before}\n`, `${after}\n`, '', '', { context: 0, timeout: DIFF_TIMEOUT_MS });
  if (!patch) return ['… too many changes to list; --json has both texts'];
  const lines = patch.hunks.flatMap((hunk) => hunk.lines);
  const shown = lines.slice(0, DIFF_LINES).map((line) => {
    const text = `${line[0]} ${oneLine(printable(line.slice(1)), 300)}`;
    return paint(line.startsWith('+') ? 'green' : 'red', text, process.stdout);
  });
  return lines.length > DIFF_LINES
    ? [...shown, `… and ${count(lines.length - DIFF_LINES)} more; --json has both texts`]
    : shown;
}
