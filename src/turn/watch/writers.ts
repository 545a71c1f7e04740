// Everything that may have written files while a turn ran: its steps, other turns' steps and the user's saves.
import { readdirSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { commandLabel, type Step } from '../../agents/steps';
import { effectsOf } from '../../shell/effects';
import { checkoutAt, checkoutsOf } from '../../workspace/checkouts';
import { writeWhole } from '../../workspace/snapshots/objects';
import { endedTurnsFolder } from '../../workspace/snapshots/reference';
import type { Checkout } from '../checkout';
import { readSteps } from '../steps/log';
import type { TurnRef } from '../turn';
import { openRefs } from '../turn-store';
import { type Reach, reachOf } from './around-step';
import { type Look, readLooks } from './looks';

export interface Period {
  from: number;
  to: number;
}

/** One step, in one checkout. */
export interface Writer extends Reach, Period {
  /** `other` is another turn, or our own run of the tests. */
  by: 'turn' | 'user' | 'other';
  /** It may have begun before `from`, but not before this. */
  earliest: number;
  /** How a list of files names it. */
  label: string;
  /** The agent's own record of an edit, by path. */
  diffs: Map<string, string>;
  looks: Look[];
}

/** An agent may write a call's row a moment after the call has begun. */
const ROW_DELAY_MS = 750;
const UNKNOWN_STEP = 'a step that was not recorded';

/** `home` is the checkout of a step that names no folder. `repliedSince` is null if the model never answered. */
export function writersOf(checkout: Checkout, ref: TurnRef, home: string, repliedSince: number | null): Writer[] {
  const { steps } = readSteps(checkout.store, ref);
  const looks = readLooks({ ...ref, stateFolder: checkout.stateFolder });
  const writers = writersIn(checkout, steps, looks, home);
  // Even a reply is a step, so with none the transcript could not be read, and any moment may have been in one.
  if (repliedSince === null || steps.length > 0 || writers.some(({ by }) => by === 'turn')) return writers;
  return [...writers, openWriter(home, { from: repliedSince, to: Date.now() }, 'turn', UNKNOWN_STEP)];
}

/** The steps of the project's other turns that were running at `since`, or have run since. */
export function rivalsOf(checkout: Checkout, { id }: TurnRef, home: string, since: number): Writer[] {
  const refs = new Map([...openRefs(checkout.store), ...endedSince(checkout, since)].map((ref) => [ref.id, ref]));
  refs.delete(id);
  return [...refs.values()]
    .flatMap((ref) => {
      const looks = readLooks({ ...ref, stateFolder: checkout.stateFolder });
      return writersIn(checkout, readSteps(checkout.store, ref).steps, looks, home);
    })
    .filter(({ by, to }) => by === 'turn' && to >= since)
    .map((writer) => ({ ...writer, by: 'other' }));
}

/** Lets an overlapping turn find this one later without reading every session. */
export function noteEnded(checkout: Checkout, { sessionId, id }: TurnRef): void {
  writeWhole(join(endedTurnsFolder(checkout), `${sessionId}.${id}`), '');
}

export function openWriter(checkout: string, period: Period, by: Writer['by'], label = ''): Writer {
  return {
    checkout,
    paths: [],
    isOpen: true,
    ...period,
    earliest: period.from,
    by,
    label,
    diffs: new Map(),
    looks: [],
  };
}

function endedSince(checkout: Checkout, since: number): TurnRef[] {
  const folder = endedTurnsFolder(checkout);
  const names = statSync(folder, { throwIfNoEntry: false }) ? readdirSync(folder) : [];
  return names
    .filter((name) => (statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? 0) >= since)
    .map((name) => {
      const [sessionId = '', id = ''] = name.split('.');
      return { sessionId, id };
    });
}

function writersIn({ folder: root }: Checkout, steps: Step[], looks: Look[], home: string): Writer[] {
  const folders = new Map(checkoutsOf(root).map(({ id, folder }) => [id, folder]));
  const calls = new Map<string, { steps: Step[]; looks: Look[] }>();
  const callOf = (id: string) => calls.get(id) ?? calls.set(id, { steps: [], looks: [] }).get(id);
  for (const step of steps) callOf(step.kind === 'edit' ? step.id.replace(/#\d+$/, '') : step.id)?.steps.push(step);
  for (const look of looks) if (look.step !== null) callOf(look.step)?.looks.push(look);
  const ends = steps
    .flatMap(({ kind, endedAt }) => (endedAt && (kind === 'command' || kind === 'edit') ? endedAt : []))
    .sort((one, other) => one - other);
  const parents = new Set(steps.map(({ parent }) => parent));

  function reachOfStep(step: Step): Reach[] {
    const folder = folders.get(step.checkout ?? home) ?? root;
    const cwd = resolve(folder, step.cwd ?? '');
    if (step.kind === 'command') return reachOf(root, cwd, effectsOf(step.command, cwd));
    if (step.kind === 'edit' && !step.hasFailed) {
      return reachOf(root, cwd, {
        reach: 'named',
        runs: [],
        writes: [{ path: resolve(folder, step.path), removes: false }],
      });
    }
    // An agent's own other tools write no files, but one that was cut off may stand for a command.
    const isUnknown =
      (step.kind === 'tool' && (step.name.startsWith('mcp__') || step.endedAt === null)) ||
      (step.kind === 'subagent' && !parents.has(step.id));
    return isUnknown ? [{ checkout: checkoutAt(root, cwd)?.id ?? home, paths: [], isOpen: true }] : [];
  }

  return [...calls.values()].flatMap(({ steps: [step, ...more], looks: seen }): Writer[] => {
    const [before, after] = ['before', 'after'].map((when) => seen.find((look) => look.when === when));
    const all = step ? [step, ...more] : [];
    const neverRan = step?.kind === 'approval' || (step && all.every((each) => each.kind === 'edit' && each.hasFailed));
    if ((neverRan || before?.isUsers) && !after) return [];
    const isBackground = step?.kind === 'command' && step.isBackground;
    const period = { from: before?.at ?? step?.at ?? 0, to: after?.at ?? step?.endedAt ?? Date.now() };
    const previousEnd = ends.findLast((end) => end <= period.from) ?? 0;
    const earliest = before ? period.from : Math.max(period.from - ROW_DELAY_MS, previousEnd);
    // The hook read the command against the disk as it then was, so its answer is the better one.
    const reaches = before ? seen.filter(({ when }) => when === 'before') : all.flatMap(reachOfStep);
    const diffs = new Map(
      all.flatMap((each) => (each.kind === 'edit' && !each.hasFailed ? [[each.path, each.diff]] : [])),
    );
    return reaches.flatMap(({ checkout, paths, isOpen, runsGit }): Writer[] => {
      const by = before?.isUsers ? 'user' : 'turn';
      const own = seen.filter((look) => look.checkout === checkout);
      const writer: Writer = {
        checkout,
        paths,
        isOpen,
        runsGit,
        ...period,
        earliest,
        by,
        label: labelOf(step),
        diffs,
        looks: own,
      };
      // Such a command goes on after its call has come back.
      const rest = { from: period.from, to: (step?.endedAt ?? 0) > period.to ? (step?.endedAt ?? 0) : Date.now() };
      return isBackground ? [writer, { ...writer, ...rest, looks: [] }] : [writer];
    });
  });
}

function labelOf(step: Step | undefined): string {
  if (step?.kind === 'command') return commandLabel(step.command);
  if (step?.kind === 'tool') return step.name;
  if (step?.kind === 'subagent') return 'a subagent';
  return step?.kind === 'edit' ? 'an edit that something else overlapped' : UNKNOWN_STEP;
}
