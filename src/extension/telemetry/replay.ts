// Replay as the telemetry panel runs it: one at a time, after asking if it would spend anything.
import * as vscode from 'vscode';
import type { NormalizerName } from '../../routing/decision';
import type { Normalizer } from '../../routing/normalizer';
import { planReplay, type ReplayReport, replay, replaySummary, spendingQuestion } from '../../routing/replay';
import { oneLine } from '../../text/clip';
import { messageOf } from '../../workspace/errors';
import type { SharedSettings } from '../../workspace/shared-settings';
import type { Environment } from '../../workspace/state-folder';
import { showDiff } from '../diff-view';
import type { ReplayState } from './protocol';

const LISTED_LINES = 200;
const OUTCOME_ORDER = ['different', 'skipped', 'same'];

export interface ReplayOptions {
  folder: string;
  stateFolder: string;
  env: Environment;
  /** Called again and again, so that a change of settings shows in the open panel. */
  settings(): SharedSettings;
  /** Null asks for the one in the settings. */
  normalizerFor(name: NormalizerName | null): Promise<Normalizer>;
}

interface Replayer {
  state(): ReplayState;
  start(name: NormalizerName | null, last: number): void;
  cancel(): void;
  reset(): Promise<void>;
  diff(id: string): Promise<void>;
}

export function createReplayer(
  options: ReplayOptions,
  onChange: (state: ReplayState) => void,
  closed: AbortSignal,
): Replayer {
  let state: ReplayState = { status: 'idle' };
  let report: ReplayReport | null = null;
  let running: AbortController | null = null;
  let lastRun = Promise.resolve();

  function become(next: ReplayState): void {
    state = next;
    onChange(next);
  }

  async function askAndReplay(
    name: NormalizerName | null,
    last: number,
    signal: AbortSignal,
  ): Promise<ReplayReport | null> {
    const plan = await planReplay({
      ...options,
      settings: options.settings(),
      normalizer: await options.normalizerFor(name),
      last,
    });
    const question = spendingQuestion(plan);
    if (question && !signal.aborted) {
      const choice = await vscode.window.showWarningMessage(
        question,
        { modal: true, detail: plan.normalizer.description },
        'Replay',
      );
      if (choice !== 'Replay') return null;
    }
    return replay(plan, { signal, onProgress: (done, total) => become({ status: 'running', done, total }) });
  }

  async function run(name: NormalizerName | null, last: number): Promise<void> {
    running = new AbortController();
    become({ status: 'running', done: 0, total: 0 });
    try {
      report = (await askAndReplay(name, last, AbortSignal.any([running.signal, closed]))) ?? report;
      become(report ? finished(report) : { status: 'idle' });
    } catch (error) {
      become({ status: 'failed', problem: messageOf(error) });
    } finally {
      running = null;
    }
  }

  function start(name: NormalizerName | null, last: number): void {
    if (!running) lastRun = run(name, last);
  }

  async function diff(id: string): Promise<void> {
    const found = report?.comparisons.find((comparison) => comparison.id === id);
    if (!found?.before || !found.after) return;
    const extension = found.kind === 'prompt' ? 'md' : 'txt';
    await showDiff(
      `Recorded ↔ Replayed: ${oneLine(found.subject, 40)}`,
      { name: `recorded.${extension}`, text: found.before.text },
      { name: `replayed.${extension}`, text: found.after.text },
    );
  }

  async function reset(): Promise<void> {
    running?.abort();
    await lastRun;
    report = null;
    become({ status: 'idle' });
  }

  return { state: () => state, start, cancel: () => running?.abort(), reset, diff };
}

function finished(report: ReplayReport): ReplayState {
  const lines = OUTCOME_ORDER.flatMap((outcome) => report.comparisons.filter((item) => item.outcome === outcome))
    .slice(0, LISTED_LINES)
    .map(({ id, kind, subject, outcome, change, before, after }) => ({
      id,
      kind,
      subject: oneLine(subject, 200),
      outcome,
      change,
      textsDiffer: before?.text !== after?.text,
    }));
  return {
    status: 'finished',
    summary: replaySummary(report),
    lines,
    moreLines: report.comparisons.length - lines.length,
  };
}
