// Turns a summary of the log into what the panel shows.

import { tokensInBytes } from '../../agents/tokens';
import type { SessionEvent, TurnEvent } from '../../telemetry/log/events';
import { forwardedTask } from '../../telemetry/log/ledger';
import type { Account } from '../../telemetry/report/account';
import { outputReasonText } from '../../telemetry/report/output-reasons';
import { receiptLines, usageText, verifyLine } from '../../telemetry/report/receipt-lines';
import {
  netCell,
  routeText,
  sessionText,
  sessionTitle,
  troubleOf,
  turnCells,
} from '../../telemetry/report/row-wording';
import { filterInSlices } from '../../telemetry/report/slices';
import {
  type OutputRow,
  routeGroup,
  type SessionRow,
  type Summary,
  type TurnRow,
} from '../../telemetry/report/summary';
import { type LabelledValue, UNKNOWN } from '../../telemetry/report/wording';
import { oneLine } from '../../text/clip';
import { joined } from '../../text/lists';
import { count, plural } from '../../text/numbers';
import { duration, timeText } from '../../text/time';
import type { HistoryLine, OutputLine, OutputQuery, Page, SessionDetail, TurnDetail, TurnQuery } from './protocol';

const PAGE_ROWS = 50;
const LISTED_ITEMS = 200;
const ROW_CHARACTERS = 200;
const SOURCES = {
  editor: 'from the sidebar',
  cli: 'from prpt',
  terminal: 'typed in the terminal',
  hook: 'typed in an agent started by hand',
};
const SPEC_LABELS = new Map([
  ['route', 'proposed route'],
  ['downstream_prompt', 'proposed text'],
]);

export async function turnsPage(
  { history, account }: Summary,
  { text, route, page }: TurnQuery,
): Promise<Page<HistoryLine>> {
  const holdsText = searchFor(text);
  const rows = await filterInSlices(history, (row) => {
    if (row.type === 'session') return route === null && holdsText(() => [sessionTitle(row)]);
    const searched = () => [row.prompt, row.reason, row.agent, row.status, routeText(row), ...(row.filesChanged ?? [])];
    return (route === null || route === routeGroup(row)) && holdsText(searched);
  });
  return pageOf(rows, page, (row) => historyLine(row, account));
}

export async function outputsPage(
  { outputs }: Summary,
  { text, effect, page }: OutputQuery,
): Promise<Page<OutputLine>> {
  const holdsText = searchFor(text);
  const rows = await filterInSlices(
    outputs,
    (row) =>
      (effect === null || effect === row.effect) &&
      holdsText(() => [row.command, row.family, row.reason, outputReasonText(row.reason)]),
  );
  return pageOf(rows, page, outputLine);
}

/** Every word must be somewhere in the row, in any case. */
function searchFor(text: string): (fields: () => (string | null)[]) => boolean {
  const words = text.toLowerCase().split(/\s+/).filter(Boolean);
  return (fields) => {
    const all = words.length === 0 ? '' : fields().join('\n').toLowerCase();
    return words.every((word) => all.includes(word));
  };
}

function pageOf<Row, Shown>(rows: Row[], wanted: number, show: (row: Row) => Shown): Page<Shown> {
  const page = Math.max(0, Math.min(wanted, Math.ceil(rows.length / PAGE_ROWS) - 1));
  const offset = page * PAGE_ROWS;
  return { rows: rows.slice(offset, offset + PAGE_ROWS).map(show), page, offset, total: rows.length };
}

function historyLine(row: TurnRow | SessionRow, account: Account): HistoryLine {
  const stamp = { id: row.id, time: timeText(row.at) };
  if (row.type === 'session') {
    return {
      ...stamp,
      type: 'session',
      title: sessionTitle(row),
      text: sessionText(row),
      net: netCell(row.saved, account),
    };
  }
  return {
    ...stamp,
    type: 'turn',
    text: oneLine(row.prompt, ROW_CHARACTERS),
    route: routeText(row),
    group: routeGroup(row),
    trouble: troubleOf(row),
    cells: turnCells(row, account),
  };
}

function outputLine({
  id,
  at,
  agent,
  command,
  family,
  reason,
  effect,
  baselineBytes,
  sentBytes,
}: OutputRow): OutputLine {
  const [before, after] = [baselineBytes, sentBytes].map((bytes) => `~${count(tokensInBytes(bytes, agent))}`);
  const size = effect === 'left alone' ? `${before}` : `${before} → ${after}`;
  return {
    id,
    time: timeText(at),
    command: oneLine(command, ROW_CHARACTERS),
    family,
    reason: outputReasonText(reason),
    effect,
    size,
  };
}

export async function turnDetail(row: TurnRow, turn: TurnEvent, summary: Summary): Promise<TurnDetail> {
  const outputs = row.receipt.agent ? await filterInSlices(summary.outputs, belongsTo(turn)) : [];
  return {
    type: 'turn',
    id: turn.id,
    heading: joined(timeText(turn.at), SOURCES[turn.source], duration(turn.milliseconds)),
    prompt: turn.prompt,
    attachments: turn.memory.attachments.map((attachment) => attachment.path),
    clarification: turn.clarification,
    route: routeText(row),
    group: routeGroup(row),
    reason: turn.reason,
    spec: [{ label: 'normalizer', value: turn.normalizer }, ...specLines(turn)],
    facts: turn.facts.slice(0, LISTED_ITEMS).map(({ kind, text }) => ({ kind, text: oneLine(text, ROW_CHARACTERS) })),
    moreFacts: Math.max(0, turn.facts.length - LISTED_ITEMS),
    corrections: turn.corrections,
    forward: forwardedTask(turn),
    context: turn.context,
    outputs: outputs.toReversed().slice(0, LISTED_ITEMS).map(outputLine),
    moreOutputs: Math.max(0, outputs.length - LISTED_ITEMS),
    result: row.receipt.agent ? resultLines(turn) : [],
    receipt: [...receiptLines(row.receipt), ...verifyLine(turn.verify)],
  };
}

/** An output that the transcript confirms, or one that the same thread produced while the turn ran. */
function belongsTo(turn: TurnEvent): (output: OutputRow) => boolean {
  const confirmed = new Set(turn.replacedOutputs);
  const end = Date.parse(turn.at);
  return (output) => {
    if (confirmed.has(output.id)) return true;
    if (output.effect === 'confirmed' || output.agent !== turn.agent || output.threadId !== turn.threadId) return false;
    const time = Date.parse(output.at);
    return time <= end && time >= end - turn.milliseconds;
  };
}

/** The proposed text and reason are shown only if they were overruled; otherwise the timeline has them already. */
function specLines({ spec, route }: TurnEvent): LabelledValue[] {
  const repeated = spec?.route === route ? ['downstream_prompt', 'reason'] : [];
  return Object.entries(spec ?? {})
    .filter(([name, value]) => !repeated.includes(name) && value !== null)
    .map(([name, value]) => ({
      label: SPEC_LABELS.get(name) ?? name.replaceAll('_', ' '),
      value: [value].flat().map(plainText).join('\n'),
    }))
    .filter((line) => line.value !== '');
}

function plainText(value: unknown): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}

function listed(items: string[]): string {
  const rest = items.length > LISTED_ITEMS ? [`and ${count(items.length - LISTED_ITEMS)} more`] : [];
  return [...items.slice(0, LISTED_ITEMS), ...rest].join('\n');
}

function resultLines(turn: TurnEvent): LabelledValue[] {
  const { agent, status, resumed, contextTokens, filesChanged, refusals = [], broken = [] } = turn;
  const against = (what: string, constraint: string): string => `${oneLine(what, ROW_CHARACTERS)} (“${constraint}”)`;
  return [
    { label: 'Status', value: joined(status, agent, resumed ? 'resumed thread' : 'fresh thread') },
    { label: 'Context', value: contextTokens === null ? UNKNOWN : plural(contextTokens, 'token') },
    { label: 'Files', value: listed(filesChanged ?? []) },
    { label: 'Refused', value: listed(refusals.map(({ target, constraint }) => against(target, constraint))) },
    { label: 'Against a constraint', value: listed(broken.map(({ file, constraint }) => against(file, constraint))) },
  ].filter((line) => line.value !== '');
}

export function sessionDetail(event: SessionEvent): SessionDetail {
  const { tokensBefore, tokensAfter, smallModelCalls } = event;
  const calls = smallModelCalls.map(({ model, usage }) =>
    joined(usage ? usageText(usage) : `tokens ${UNKNOWN}`, model),
  );
  return {
    type: 'session',
    id: event.id,
    title: sessionTitle(event),
    heading: joined(timeText(event.at), duration(event.milliseconds)),
    figures: [
      { label: 'Turns', value: count(event.turns) },
      { label: 'Context before', value: tokensBefore === null ? UNKNOWN : plural(tokensBefore, 'token') },
      { label: 'Carried after', value: `~${plural(tokensAfter, 'token')}` },
      { label: 'Small model', value: calls.join('\n') || 'not used' },
    ],
    kept: event.kept,
    leftBehind: event.leftBehind,
  };
}
