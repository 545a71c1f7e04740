// Runs recorded prompts and saved outputs through today's code. It starts no agent and logs only its cost.

import { estimateTokens } from '../agents/tokens';
import { bothEnds } from '../compress/both-ends';
import { compress } from '../compress/compress';
import { noticedOutputs } from '../compress/notice';
import { loadPrices } from '../models/prices';
import type { SmallModelCall } from '../models/usage';
import { logCalls } from '../telemetry/log/calls';
import { isClipped } from '../telemetry/log/clip';
import type { CompressionEvent, TurnEvent } from '../telemetry/log/events';
import { forwardedTask, fullTurn, readLedger, type TurnEntry } from '../telemetry/log/ledger';
import { readSavedTexts, savedOutputIds } from '../telemetry/log/saved-texts';
import { outputReasonText } from '../telemetry/report/output-reasons';
import { type Receipt, smallModelSpending } from '../telemetry/report/receipt';
import { smallModelText } from '../telemetry/report/receipt-lines';
import { filterInSlices } from '../telemetry/report/slices';
import { warningsOf } from '../telemetry/report/summary';
import type { LabelledValue } from '../telemetry/report/wording';
import { joined } from '../text/lists';
import { count, plural } from '../text/numbers';
import { type FileIndex, indexFiles } from '../workspace/file-index';
import type { SharedSettings } from '../workspace/shared-settings';
import type { Environment } from '../workspace/state-folder';
import type { Normalizer } from './normalizer';
import { routePrompt } from './route';

export interface ReplayRequest {
  folder: string;
  stateFolder: string;
  settings: SharedSettings;
  env: Environment;
  normalizer: Normalizer;
  /** How many of the latest turns; all of them when left out. */
  last?: number;
}

interface ReplayPlan extends ReplayRequest {
  /** Oldest first. */
  records: (TurnEntry | CompressionEvent)[];
  warnings: string[];
}

/** A route and the text that it forwards, or an output's family and its shortened text. */
interface Version {
  verdict: string;
  reason: string;
  text: string;
}

export interface Comparison {
  id: string;
  at: string;
  kind: 'prompt' | 'output';
  /** The prompt or the command. */
  subject: string;
  outcome: 'same' | 'different' | 'skipped';
  /** What differs, or why the record was skipped. */
  change: string;
  before: Version | null;
  after: Version | null;
}
type Finding = Pick<Comparison, 'outcome' | 'change' | 'before' | 'after'>;

export interface ReplayReport {
  normalizer: string;
  planned: number;
  cancelled: boolean;
  comparisons: Comparison[];
  smallModel: Receipt['smallModel'];
  warnings: string[];
}

/** Throws if there are prompts and the normalizer cannot work, since every one of them would seem to differ. */
export async function planReplay(request: ReplayRequest): Promise<ReplayPlan> {
  const ledger = await readLedger(request.stateFolder, request.settings.retentionDays, request.last);
  const saved = await savedOutputIds(request.stateFolder);
  const entries = await filterInSlices(ledger.entries, (entry) => {
    if (entry.type === 'turn') return entry.source === 'editor' || entry.source === 'cli';
    return entry.type === 'compression' && entry.replaced && saved.has(entry.id);
  });
  const records = entries.filter((entry) => entry.type === 'turn' || entry.type === 'compression').reverse();
  const { problem } = request.normalizer;
  if (problem && records.some((record) => record.type === 'turn')) throw new Error(problem);
  return { ...request, records, warnings: warningsOf(ledger) };
}

/** What to ask before running a plan, or null if it costs nothing. */
export function spendingQuestion({ records, normalizer: { transport } }: ReplayPlan): string | null {
  const prompts = records.filter((record) => record.type === 'turn').length;
  if (!transport || transport.billing === 'local' || prompts === 0) return null;
  return `Send ${plural(prompts, 'recorded prompt')} to ${transport.model}?`;
}

/** Cancelling returns what has been compared so far. */
export async function replay(
  plan: ReplayPlan,
  { signal, onProgress }: { signal: AbortSignal; onProgress(done: number, total: number): void },
): Promise<ReplayReport> {
  const comparisons: Comparison[] = [];
  const calls: SmallModelCall[] = [];
  const files = plan.records.some((record) => record.type === 'turn') ? await indexFiles(plan.folder, plan.env) : null;
  for (const record of plan.records) {
    if (signal.aborted) break;
    onProgress(comparisons.length, plan.records.length);
    const { id, at } = record;
    try {
      comparisons.push(
        record.type === 'turn'
          ? {
              id,
              at,
              kind: 'prompt',
              subject: record.prompt,
              ...(await comparePrompt(record, plan, { files, signal, calls })),
            }
          : { id, at, kind: 'output', subject: record.command, ...(await compareOutput(record, plan.stateFolder)) },
      );
    } catch (error) {
      if (!signal.aborted) throw error;
    }
  }
  logCalls(plan, { purpose: 'replay' }, calls);
  return {
    normalizer: plan.normalizer.name,
    planned: plan.records.length,
    cancelled: comparisons.length < plan.records.length,
    comparisons,
    smallModel: smallModelSpending(calls, await loadPrices(plan.settings.prices)),
    warnings: plan.warnings,
  };
}

export function replaySummary(report: ReplayReport): LabelledValue[] {
  const tally = (kind: Comparison['kind']): string => {
    const ofKind = report.comparisons.filter((comparison) => comparison.kind === kind);
    const parts = ['different', 'same', 'skipped'].map((outcome) => {
      const found = ofKind.filter((comparison) => comparison.outcome === outcome).length;
      return found > 0 && `${count(found)} ${outcome}`;
    });
    return joined(...parts) || 'none replayed';
  };
  const cancelled = {
    label: 'Cancelled',
    value: `after ${count(report.comparisons.length)} of ${count(report.planned)}`,
  };
  return [
    ...(report.cancelled ? [cancelled] : []),
    { label: 'Prompts', value: tally('prompt') },
    { label: 'Outputs', value: tally('output') },
    { label: 'Normalizer', value: report.normalizer },
    { label: 'Small model', value: smallModelText(report.smallModel) },
  ];
}

async function comparePrompt(
  entry: TurnEntry,
  { normalizer, folder, env }: ReplayPlan,
  { files, signal, calls }: { files: FileIndex | null; signal: AbortSignal; calls: SmallModelCall[] },
): Promise<Finding> {
  const turn = await fullTurn(entry);
  if (!turn) return skipped('no longer in the log');
  if ([turn.prompt, turn.forward ?? ''].some(isClipped))
    return skipped('too long for the log, which holds only its start');
  if (turn.prompt.trim() === '') return skipped('it has no text');
  const request = { prompt: turn.prompt, clarification: turn.clarification, ...turn.memory };
  const decision = await routePrompt(request, { normalizer, folder, files, env, signal });
  if (decision.smallModel) calls.push(decision.smallModel);
  if (decision.failure) return skipped(decision.failure);

  const before = { verdict: turn.route, reason: turn.reason, text: recordedText(turn) };
  const after = {
    verdict: decision.route,
    reason: decision.reason,
    text: decision.forward ?? decision.question ?? decision.answer ?? '',
  };
  if (before.verdict !== after.verdict) {
    return { outcome: 'different', change: `${before.verdict} → ${after.verdict}: ${after.reason}`, before, after };
  }
  if (before.text === after.text) return { outcome: 'same', change: after.verdict, before, after };
  return { outcome: 'different', change: `still ${after.verdict}, in other words`, before, after };
}

function recordedText(turn: TurnEvent): string {
  const { route, spec } = turn;
  const reply = route === 'clarify' ? (spec?.question ?? spec?.downstream_prompt) : spec?.answer;
  return forwardedTask(turn) ?? (typeof reply === 'string' ? reply : '');
}

async function compareOutput(event: CompressionEvent, stateFolder: string): Promise<Finding> {
  const saved = await readSavedTexts(stateFolder, event.id);
  if (!saved) return skipped('no longer saved');
  const { command, exitCode, recipe } = event;
  const now = compress({ command, output: saved.raw, exitCode, maxBytes: recipe?.maxBytes });
  const text = (recipe?.cutTo ? bothEnds(now.text, recipe.cutTo) : now.text).trimEnd();
  const before = { verdict: event.family ?? 'none', reason: event.reason, text: withoutFrame(saved.sent, event) };
  const after = { verdict: now.family ?? 'none', reason: now.reason, text };
  if (before.text === after.text) return { outcome: 'same', change: outputReasonText(event.reason), before, after };
  const sizes = `~${count(estimateTokens(before.text))} → ~${count(estimateTokens(after.text))} tokens`;
  const change = now.changed ? sizes : `now left alone: ${outputReasonText(now.reason)}`;
  return { outcome: 'different', change, before, after };
}

/** The compressor's part of a sent text: what lies between the hook's opening lines and its notice. */
function withoutFrame(sent: string, { id, recipe }: CompressionEvent): string {
  const lines = sent.split('\n').slice(recipe?.openingLines ?? 0);
  const notice = lines.findLastIndex((line) => noticedOutputs(line).includes(id));
  return (notice < 0 ? lines : lines.slice(0, notice)).join('\n').trimEnd();
}

function skipped(change: string): Finding {
  return { outcome: 'skipped', change, before: null, after: null };
}
