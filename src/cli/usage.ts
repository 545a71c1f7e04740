// `prpt usage`.
import { readUsage } from '../session/usage';
import { limitLines } from '../telemetry/report/overview-wording';
import { usageText } from '../telemetry/report/receipt-lines';
import type { Grouping } from '../telemetry/usage/groupings';
import { reportUsage, type UsageReport } from '../telemetry/usage/report';
import type { Usage } from '../telemetry/usage/scan';
import {
  type DearLine,
  dearSessionLines,
  dearStepLines,
  READING_NOTICE,
  rolloverSentence,
  shareLines,
  totalNote,
  usageLine,
} from '../telemetry/usage/wording';
import { joined } from '../text/lists';
import { dollars } from '../text/numbers';
import type { Checkout } from '../turn/checkout';
import { paint, print, printable, printJson, progress, UsageError, warn } from './output';
import { table } from './table';

interface UsageOptions {
  by: Grouping;
  since?: string;
  session?: string;
  json?: boolean;
}

/** A scan that is over sooner shows no progress. */
const PROGRESS_EVERY_MS = 1000;
const SHORT_ID = 13;

export async function showUsage(checkout: Checkout, { by, json, ...options }: UsageOptions): Promise<void> {
  const since = options.since === undefined ? undefined : dayIn(options.since);
  const usage = await readUsageAloud(checkout);
  const session = options.session === undefined ? undefined : threadNamed(usage, options.session);
  const report = await reportUsage(usage, { by, since, session });
  for (const warning of report.warnings) warn(warning);
  if (json) printJson({ version: 1, ...report });
  else if (report.totals.requests === 0) print(`The transcripts hold no request${since ? ` since ${since}` : ''}.`);
  else print(readable(report, session ? 'this session' : since ? `your sessions since ${since}` : 'your sessions'));
}

export function readUsageAloud(checkout: Checkout): Promise<Usage> {
  progress(READING_NOTICE, 'dim');
  let shownAt = Date.now();
  function onProgress(done: number): void {
    if (Date.now() - shownAt < PROGRESS_EVERY_MS) return;
    shownAt = Date.now();
    progress(`Reading transcripts: ${Math.floor(done * 100)}%`, 'dim');
  }
  return readUsage(checkout, { onProgress });
}

function dayIn(text: string): string {
  const day = text.trim().replace(/^(\d{4})[-/]?(\d\d)[-/]?(\d\d)$/, '$1-$2-$3');
  if (/^\d{4}-\d\d-\d\d$/.test(day) && new Date(day).toJSON()?.startsWith(day)) return day;
  throw new UsageError('--since takes a date, such as 2026-03-09.');
}

function threadNamed({ threads }: Usage, name: string): string {
  const [thread, another] = threads.filter(({ id }) => name !== '' && id.startsWith(name));
  if (thread && !another) return thread.id;
  const cause = thread ? `More than one session begins with "${name}".` : `There is no session "${name}".`;
  throw new UsageError(`${cause} "prpt usage --by session" lists them.`);
}

/** The figures come last, where a terminal leaves them in view. */
function readable(report: UsageReport, span: string): string {
  const { totals, limits } = report;
  const { unit, lines: shares } = shareLines(report);
  const unpriced = printable(totals.unpricedModels.join(', '));
  const parts = [
    rowsTable(report),
    table(
      [{ title: `Where the ${unit} went` }, right('Share'), right('Estimate'), { title: '' }],
      shares.map(({ label, percent, amount, meaning }) => [label, `${percent.toFixed(1)}%`, amount, meaning]),
    ),
    report.by !== 'session' && dearTable('Dearest sessions', dearSessionLines(report)),
    dearTable('Dearest steps', dearStepLines(report)),
    rolloverSentence(report, span),
    limitLines(limits)
      .map(({ label, usedPercent, detail }) => joined(`${label}: ${usedPercent}% used`, detail))
      .join('\n'),
    paint('bold', printable(joined(`Total: ${usageText(totals)}`, costOf(report), totalNote(totals))), process.stdout),
    unpriced &&
      `No price for ${unpriced}. Enter one in the telemetry panel, or under "prices" in $PROMPTPILOT_HOME/settings.json.`,
  ];
  return parts.filter(Boolean).join('\n\n');
}

const right = (title: string, optional = false) => ({ title, alignRight: true, optional });
const costOf = ({ totals: { costUsd } }: UsageReport): string | false => costUsd !== null && dollars(costUsd);

function rowsTable({ rows, by }: UsageReport): string {
  const title = by.charAt(0).toUpperCase() + by.slice(1);
  const cells = rows.toReversed().map((row) => {
    const { key, name, detail, input, cached, output, cost } = usageLine(row, by);
    const isSession = by === 'session';
    return [isSession ? key.slice(0, SHORT_ID) : name, input, cached, output, cost, joined(detail, isSession && name)];
  });
  return table([{ title }, right('In'), right('Cached', true), right('Out'), right('Cost'), { title: '' }], cells);
}

function dearTable(title: string, lines: DearLine[]): string | false {
  const cells = lines.map(({ name, amount, detail, session }) => [
    name,
    amount,
    joined(session.slice(0, SHORT_ID), detail),
  ]);
  return lines.length > 0 && table([{ title }, right('Cost'), { title: '' }], cells);
}
