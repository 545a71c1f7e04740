// A turn's steps as the rows of a list.
import { basename } from 'node:path';
import type { Step } from '../../../agents/steps';
import { noticedOutputs } from '../../../compress/notice';
import { effectsOf } from '../../../shell/effects';
import { someOf, unique } from '../../../text/lists';
import { type FileLinks, fileLinksIn } from '../file-links';

export type StepRow =
  | {
      id: string;
      step: Step;
      links?: FileLinks;
      /** Names the original of an output that the agent got shortened. */
      savedOutput?: string;
    }
  /** A run of reads. Its id names the list that has them. */
  | { id: string; reads: string };

const RUN_OF_READS = 'reads ';
const FILES_NAMED = 2;
const filesRead = new WeakMap<Step, string[]>();

/**
 * The steps of one list, in groups that each make a row. `parent` is null for the turn's own list, and else the id of a
 * subagent or of a run of reads.
 */
export function groupsOf(steps: readonly Step[], parent: string | null, cwd: string): Step[][] {
  if (parent?.startsWith(RUN_OF_READS)) {
    const first = steps.find(({ id }) => RUN_OF_READS + id === parent);
    const run = groupsOf(steps, first?.parent ?? null, cwd).find(([step]) => step === first);
    return run?.map((step) => [step]) ?? [];
  }
  const subagents = new Set(steps.filter(({ kind }) => kind === 'subagent').map(({ id }) => id));
  const groups: Step[][] = [];
  let run: Step[] | null = null;
  for (const step of steps) {
    const list = step.parent !== undefined && subagents.has(step.parent) ? step.parent : null;
    // The task list stands apart, and a call that was allowed has a row of its own.
    const isSaidElsewhere = step.kind === 'tasks' || (step.kind === 'approval' && step.decision === 'allowed');
    if (list !== parent || isSaidElsewhere) continue;
    if (readBy(step, cwd).length === 0) {
      run = null;
      groups.push([step]);
    } else if (run) run.push(step);
    else {
      run = [step];
      groups.push(run);
    }
  }
  return groups;
}

export function rowOf(group: Step[], cwd: string): StepRow {
  const [step] = group as [Step, ...Step[]];
  const { id } = step;
  if (group.length > 1) {
    const names = unique(group.flatMap((each) => readBy(each, cwd))).map((path) => basename(path));
    return { id: RUN_OF_READS + id, reads: someOf(names, FILES_NAMED) };
  }
  if (step.kind === 'message') return { id, step, links: fileLinksIn(step.text, cwd) };
  if (step.kind === 'command') return { id, step, savedOutput: step.savedOutput ?? noticedOutputs(step.output)[0] };
  return { id, step };
}

/** An agent that has no tool for reading does it with commands. */
function readBy(step: Step, cwd: string): string[] {
  if (step.kind === 'read') return [step.path];
  if (step.kind !== 'command' || step.exitCode !== 0) return [];
  const known = filesRead.get(step);
  if (known) return known;
  const { reach, reads } = effectsOf(step.command, cwd);
  const files = reach === 'nothing' ? reads : [];
  filesRead.set(step, files);
  return files;
}
