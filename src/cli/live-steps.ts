// The agent's steps on stderr, as they happen.
import { sep } from 'node:path';
import { describeStep } from '../agents/observed-turn';
import type { Step } from '../agents/steps';
import { oneLine } from '../text/clip';
import { hasFailed } from '../turn/steps/summary';
import { progress } from './output';

const LINE_LENGTH = 160;
const FAILURE_LINES = 5;

/** A pipe or a log gets one line for each call. A terminal also gets the agent's remarks, and how a call went wrong. */
export function stepPrinter(cwd: string, isTerminal = process.stderr.isTTY, print = progress): (step: Step) => void {
  const begun = new Map<string, string | null>();
  const ended = new Set<string>();
  let lastCall: string | null = null;
  /** It is printed only once more work follows, because the last one is the reply, which goes to stdout. */
  let remark: string | null = null;

  return (step) => {
    const indent = step.parent ? '    ' : '  ';
    const line = (text: string): string => indent + oneLine(text.replaceAll(cwd + sep, ''), LINE_LENGTH);
    if (step.kind === 'message' && step.from === 'agent' && !step.parent) remark = step.text;
    const call = describeStep(step);
    const isNew = !begun.has(step.id) && (step.replaces === undefined || begun.get(step.replaces) !== call);
    begun.set(step.id, call);
    if (call !== null && isNew) {
      if (remark !== null && isTerminal) print(remark.trim());
      print(line(call), 'dim');
      [remark, lastCall] = [null, call];
    }

    if (!isTerminal || step.endedAt === null || ended.has(step.id)) return;
    ended.add(step.id);
    if (step.kind === 'approval' && step.decision !== 'allowed') print(line(`Not allowed: ${step.what}`), 'yellow');
    if (step.kind === 'tasks') {
      for (const { text, status } of step.tasks)
        if (text) print(line(`[${status === 'done' ? 'x' : ' '}] ${text}`), 'dim');
    }
    if (!hasFailed(step)) return;
    const how = step.kind === 'command' ? `exit ${step.exitCode}` : 'failed';
    print(`  ${line(call === lastCall ? how : `${how}: ${call}`)}`, 'red');
    const output = 'output' in step ? step.output.split('\n').filter((each) => each.trim() !== '') : [];
    for (const each of output.slice(-FAILURE_LINES)) print(`  ${line(each)}`, 'dim');
  };
}
