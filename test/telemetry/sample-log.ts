// A log with one of each thing that the telemetry panel shows.
import { noticeFor } from '../../src/compress/notice';
import { savedOutputPaths, saveOutput } from '../../src/telemetry/log/saved-output';
import { leftAlone, minutesAgo, output, restart, smallCall, turn, usage, writeLog } from './events';

export const HOSTILE = '=1+1 <img src=x onerror="document.title=1">';

export function writeSampleLog(state: string) {
  const shortened = output();
  const notice = noticeFor(savedOutputPaths(state, shortened.id).raw);
  saveOutput(state, shortened.id, { raw: 'RAWLINE\n1 passing\n', sent: `1 passing\n${notice}` });
  writeLog(state, [
    turn({ at: minutesAgo(9), prompt: HOSTILE, agentUsage: null, status: 'failed' }),
    restart({ at: minutesAgo(5) }),
    leftAlone(),
    shortened,
    turn({
      prompt: 'plz fix src/retry.ts',
      route: 'act',
      forward: 'Repair src/retry.ts',
      smallModelCalls: [smallCall()],
      replacedOutputs: [shortened.id],
      refusals: [{ constraint: 'Never edit .env', target: '.env' }],
      quota: { fiveHour: { usedPercent: 42, resetsAt: null }, week: null },
    }),
  ]);
}

/** Two turns of the model "mystery". */
export function writeUnpricedTurns(state: string) {
  const unpriced = () => turn({ agent: 'codex', agentUsage: [usage('mystery', 1_000_000, 500_000, 0)] });
  writeLog(state, [unpriced(), unpriced()]);
}
