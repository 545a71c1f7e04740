import { loadPrices } from '../models/prices';
import { currentId, type Store } from '../session/store';
import { clearTelemetry } from '../telemetry/log/clear';
import { modelsIn, readLedger } from '../telemetry/log/ledger';
import { jsonExport } from '../telemetry/report/export';
import { outputReasonText } from '../telemetry/report/output-reasons';
import {
  accountStatement,
  constraintText,
  contextText,
  costStatements,
  limitLines,
  type Statement,
} from '../telemetry/report/overview-wording';
import {
  cellNotes,
  netCell,
  routeText,
  sessionText,
  sessionTitle,
  troubleOf,
  turnCells,
} from '../telemetry/report/row-wording';
import { type Summary, summarize, unpricedModels } from '../telemetry/report/summary';
import { totalLines } from '../telemetry/report/totals';
import { type LabelledValue, tokensSaved } from '../telemetry/report/wording';
import { oneLine } from '../text/clip';
import { joined } from '../text/lists';
import { count, plural } from '../text/numbers';
import { timeText } from '../text/time';
import type { SharedSettings } from '../workspace/shared-settings';
import { escapeControls, labelled, paint, print, printable, progress, warn } from './output';
import { type Column, table } from './table';

const USUAL_ROWS = 50;
const REASONS_SHOWN = 3;
const CONSTRAINTS_SHOWN = 5;
const QUOTE_CHARACTERS = 60;
const COLUMNS: Column[] = [
  { title: 'Time' },
  { title: 'Route' },
  { title: 'In', alignRight: true },
  { title: 'Cached', alignRight: true, optional: true },
  { title: 'Out', alignRight: true, optional: true },
  { title: 'Cost', alignRight: true },
  { title: 'Files', alignRight: true, optional: true },
  { title: 'Net', alignRight: true },
  { title: 'Prompt' },
];

interface StatsOptions {
  stateFolder: string;
  store: Store;
  settings: SharedSettings;
  /** How many of the latest turns. When it is left out, the totals and the JSON cover them all. */
  last?: number;
  json?: boolean;
  clear?: boolean;
}

export async function showStats({ stateFolder, store, settings, last, json, clear }: StatsOptions): Promise<void> {
  if (clear) {
    await clearTelemetry(stateFolder);
    progress('Deleted this workspace’s telemetry and saved outputs.');
    if (!json) return;
  }
  const ledger = await readLedger(stateFolder, settings.retentionDays, last);
  const scope = { isWholeLog: last === undefined, sessionId: currentId(store) ?? undefined };
  const summary = await summarize(ledger, await loadPrices(settings.prices, modelsIn(ledger)), scope);
  if (!settings.telemetry) warn('Telemetry is off, so nothing new is recorded.');
  for (const warning of summary.warnings) warn(warning);
  if (json) for await (const part of jsonExport(summary)) process.stdout.write(escapeControls(part));
  else if (ledger.entries.length === 0)
    print('Nothing is recorded for this workspace yet. Each turn will appear here.');
  else print(readable(summary, last === undefined ? USUAL_ROWS : Infinity));
}

/** The figures come last, where a terminal leaves them in view. */
function readable(summary: Summary, maxRows: number): string {
  const totals = totalLines(summary.totals).map(({ label, value, detail }) => ({
    label,
    value: joined(value, detail),
  }));
  const statements = [accountStatement(summary.account), ...(summary.costs ? costStatements(summary.costs) : [])];
  const unpriced = unpricedModels(summary).join(', ');
  const parts = [
    summary.history.length > 0 && historyTable(summary, maxRows),
    block([...totals, ...breakdown(summary), ...oversight(summary)]),
    ...statements.map(statementText),
    unpriced &&
      `No price for ${plain(unpriced)}. Enter one in the telemetry panel, or under "prices" in $PROMPTPILOT_HOME/settings.json.`,
  ];
  return parts.filter(Boolean).join('\n\n');
}

const plain = (text: string): string => printable(text).replace(/\s/g, ' ');

function block(lines: LabelledValue[]): string {
  return labelled(lines.flatMap(({ label, value }) => (value ? { label: plain(label), value: plain(value) } : [])));
}

function statementText({ title, headline, note, rows }: Statement): string {
  const width = Math.max(0, ...rows.map(({ amount }) => amount.length));
  const lines = rows.map(({ label, detail, amount }) => ({
    label: `  ${amount.padStart(width)}  ${label}`,
    value: detail || ' ',
  }));
  return [`${paint('bold', `${title}: ${headline}`, process.stdout)} · ${note}`, block(lines)].join('\n').trimEnd();
}

function oversight({ context, constraints, limits }: Summary): LabelledValue[] {
  const more = constraints.length - CONSTRAINTS_SHOWN;
  return [
    { label: 'Context', value: contextText(context) },
    ...constraints.slice(0, CONSTRAINTS_SHOWN).map((total) => ({
      label: 'Constraint',
      value: joined(
        `“${oneLine(total.constraint, QUOTE_CHARACTERS)}”`,
        constraintText(total),
        `latest: ${oneLine(total.target, QUOTE_CHARACTERS)}`,
      ),
    })),
    { label: '', value: more > 0 ? `and ${count(more)} more` : '' },
    ...limitLines(limits).map(({ label, usedPercent, detail }) => ({
      label: 'Plan',
      value: joined(`${label}: ${usedPercent}% used`, detail),
    })),
  ];
}

function historyTable(summary: Summary, maxRows: number): string {
  const { account } = summary;
  const rows = summary.history
    .slice(0, maxRows)
    .reverse()
    .map((row) => {
      if (row.type === 'session') {
        const net = row.smallModelCalls.length > 0 && `net ${netCell(row.saved, account)}`;
        return [`${timeText(row.at)} ── ${sessionTitle(row)}: ${joined(sessionText(row), net)}`];
      }
      const { input, cached, output, cost, files, net } = turnCells(row, account);
      const status = troubleOf(row) ? `(${troubleOf(row)}) ` : '';
      return [timeText(row.at), routeText(row), input, cached, output, cost, files, net, status + row.prompt];
    });
  const earlier = summary.history.length - rows.length;
  if (earlier > 0) rows.unshift([`… ${plural(earlier, 'earlier row')}, counted in the totals; --last shows more`]);
  return `${table(COLUMNS, rows)}\n${paint('dim', cellNotes(account), process.stdout)}`;
}

function breakdown({ routes, families, outputs }: Summary): LabelledValue[] {
  const reasons = new Map<string, number>();
  for (const { replaced, reason } of outputs) if (!replaced) reasons.set(reason, (reasons.get(reason) ?? 0) + 1);
  const commonest = [...reasons].sort(([, a], [, b]) => b - a).slice(0, REASONS_SHOWN);
  return [
    {
      label: 'Routes',
      value: joined(...Object.entries(routes).map(([route, turns]) => turns > 0 && `${route} ${count(turns)}`)),
    },
    {
      label: 'By family',
      value: joined(
        ...families.map((total) => total.outputs > 0 && `${total.family} ${tokensSaved(total.savedTokens)}`),
      ),
    },
    {
      label: 'Left alone because',
      value: joined(...commonest.map(([reason, times]) => `${outputReasonText(reason)} (${count(times)})`)),
    },
  ];
}
