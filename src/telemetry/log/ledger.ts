// The log in memory, without the long texts that only an opened turn needs.
import { stat } from 'node:fs/promises';
import { unlessMissing } from '../../workspace/errors';
import { ORDER_SLACK_MS, type TurnFigures } from '../report/receipt';
import { timeOfEventId } from './append';
import type { CallEvent, CompressionEvent, SessionEvent, TurnEvent } from './events';
import { dayFiles } from './files';
import { eventAt, type LogLine, type LogPosition, readableDays, readBackwards, readLog } from './read';

export type TurnEntry = Omit<TurnEvent, 'memory' | 'spec' | 'forward' | 'context' | 'facts' | 'corrections'> &
  TurnFigures & { place: LogPosition };

export interface Ledger {
  /** Newest first. A turn that was amended is here once, as it was last logged. */
  entries: (TurnEntry | CompressionEvent | SessionEvent | CallEvent)[];
  damagedLines: number;
  hasNewerData: boolean;
}

/** The last `last` turns and all that happened since the first of them began, or else the whole log. */
export async function readLedger(stateFolder: string, retentionDays: number, last = Infinity): Promise<Ledger> {
  const ledger = emptyLedger(stateFolder);
  const turns = new Set<string>();
  let since = Infinity;
  for await (const lines of readLog(stateFolder, retentionDays)) {
    for (const line of lines) {
      const event = line.content;
      if (typeof event === 'object' && event.type === 'turn' && turns.has(event.id)) continue;
      if (typeof event === 'object' && turns.size >= last) {
        const time = Date.parse(event.at);
        if (time < since - ORDER_SLACK_MS || last < 1) return ledger;
        if (time < since || event.type === 'turn') continue;
      } else if (typeof event === 'object' && event.type === 'turn') {
        turns.add(event.id);
        since = Math.min(since, startOf(event));
      }
      enter(ledger, line);
    }
  }
  return ledger;
}

interface LogFollower {
  ledger(): Ledger;
  /** Reads what was appended since the last call, and yields whenever the ledger has changed. */
  catchUp(retentionDays: number): AsyncGenerator<void>;
}

export function followLog(stateFolder: string): LogFollower {
  let known = emptyLedger(stateFolder);
  let fresh = emptyLedger(stateFolder);
  const seen = new Map<string, { identity: string; readUpTo: number }>();
  const ledger = (): Ledger => ({
    entries: withoutAmended(fresh.entries.concat(known.entries)),
    damagedLines: fresh.damagedLines + known.damagedLines,
    hasNewerData: fresh.hasNewerData || known.hasNewerData,
  });

  async function* catchUp(retentionDays: number): AsyncGenerator<void> {
    const files = await statesOf(readableDays(stateFolder, retentionDays).map((day) => day.path));
    const intact = [...seen].every(([path, { identity, readUpTo }]) => {
      const file = files.get(path);
      return file?.identity === identity && file.size >= readUpTo;
    });
    known = ledger();
    fresh = emptyLedger(stateFolder);
    if (!intact) {
      seen.clear();
      known = emptyLedger(stateFolder);
      yield;
    }
    for (const [path, { identity, size }] of files) {
      const start = seen.get(path)?.readUpTo ?? 0;
      if (size === start) continue;
      // Until the range has been read whole, the file counts as replaced, so an error here leads to a fresh start.
      seen.set(path, { identity: 'partly read', readUpTo: start });
      let readUpTo = size;
      for await (const lines of readBackwards({ path, start, end: size })) {
        for (const line of lines) {
          if (line.content === 'unfinished') readUpTo = line.start;
          enter(fresh, line);
        }
        if (lines.some((line) => line.content !== 'unfinished')) yield;
      }
      seen.set(path, { identity, readUpTo });
    }
  }

  return { ledger, catchUp };
}

/** Those that its entries have to be priced for. */
export function modelsIn({ entries }: Ledger): string[] {
  const models = new Set<string>();
  for (const entry of entries) {
    if (entry.type === 'compression') continue;
    for (const { model } of (entry.type === 'turn' && entry.agentUsage) || []) models.add(model);
    for (const { model, usage } of entry.type === 'call' ? [entry.call] : entry.smallModelCalls)
      models.add(usage?.model ?? model);
  }
  return [...models];
}

/** The whole record of a turn, or null if the log no longer has it. */
export async function fullTurn(entry: TurnEntry): Promise<TurnEvent | null> {
  const event = await eventAt(entry.place);
  return event?.type === 'turn' && event.id === entry.id ? event : null;
}

/** What was forwarded in place of the prompt. Attachments follow it unchanged, so comparisons leave them out. */
export function forwardedTask({ forward, memory }: TurnEvent): string | null {
  const attached = memory.attachments.map(({ text }) => `\n\n${text}`).join('');
  return forward?.endsWith(attached) ? forward.slice(0, forward.length - attached.length) : forward;
}

function withoutAmended(newestFirst: Ledger['entries']): Ledger['entries'] {
  const turns = new Set<string>();
  return newestFirst.filter(({ type, id }) => type !== 'turn' || (!turns.has(id) && turns.add(id)));
}

function startOf(turn: Pick<TurnEvent, 'at' | 'milliseconds' | 'replacedOutputs'>): number {
  const outputTimes = turn.replacedOutputs.map(timeOfEventId).filter(Number.isFinite);
  return outputTimes.reduce((a, b) => Math.min(a, b), Date.parse(turn.at) - turn.milliseconds);
}

function emptyLedger(stateFolder: string): Ledger {
  return { entries: [], damagedLines: 0, hasNewerData: dayFiles(stateFolder).some((file) => file.newer) };
}

function enter(ledger: Ledger, { content, path, start, end }: LogLine): void {
  if (content === 'damaged') ledger.damagedLines++;
  if (content === 'newer') ledger.hasNewerData = true;
  if (typeof content === 'string') return;
  if (content.type !== 'turn') {
    ledger.entries.push(content);
    return;
  }
  const { memory, spec, forward, context, facts, corrections, ...brief } = content;
  const counts = { facts: { length: facts.length }, corrections: { length: corrections.length } };
  ledger.entries.push(Object.assign(brief, counts, { place: { path, start, end } }));
}

async function statesOf(paths: string[]): Promise<Map<string, { identity: string; size: number }>> {
  const states = new Map<string, { identity: string; size: number }>();
  for (const path of paths) {
    const file = await unlessMissing(stat(path));
    if (file) states.set(path, { identity: `${file.ino}:${file.birthtimeMs}`, size: file.size });
  }
  return states;
}
