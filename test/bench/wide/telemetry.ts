// A long log of our own, and a long history of the agents' transcripts.
import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { createFeed } from '../../../src/extension/telemetry/feed';
import { createUsageFeed } from '../../../src/extension/telemetry/usage-feed';
import { loadPrices } from '../../../src/models/prices';
import { logFolder } from '../../../src/telemetry/log/files';
import { HOUR_MS } from '../../../src/text/time';
import { DEFAULT_SHARED_SETTINGS } from '../../../src/workspace/shared-settings';
import { stateOf } from '../../hook/support';
import { PRPT } from '../../support/prpt';
import { createSandbox } from '../../support/sandbox';
import { claudeThread, codexThread } from '../../support/transcripts';
import { leftAlone, minutesAgo, output, smallCall, usage as tokens, turn, writeLog } from '../../telemetry/events';
import { times } from './inputs';
import { longestPause, parsing, peakMegabytes, prpt, race, raceOf, row, type Scene, shell, timer } from './measure';
import { options } from './options';

const settings = () => DEFAULT_SHARED_SETTINGS;
const PAUSE_LIMIT_MS = 50;
const LOG_MINUTES = 28 * 24 * 60;

/** Five events to a turn, over four weeks. */
function withLog(atEnd, events: number) {
  const box = createSandbox();
  atEnd(box.remove);
  const prompt = 'Fix the retry delay in src/retry.ts and keep the public API as it is. '.repeat(3);
  const history = Array(6).fill('Fixed the retry delay. Files: src/retry.ts');
  const rest = {
    prompt,
    memory: { ...turn().memory, history, lastMessage: prompt },
    smallModelCalls: [smallCall()],
    agentUsage: [tokens('claude-haiku-4-5', 90_000, 80_000, 900)],
  };
  const turns = times(events / 5, (n) => {
    const at = minutesAgo(LOG_MINUTES * (1 - (5 * n) / events));
    const shortened = output({ at });
    return [...times(3, () => leftAlone({ at })), shortened, turn({ ...rest, at, replacedOutputs: [shortened.id] })];
  });
  writeLog(stateOf(box), turns.flat());
  return box;
}

async function untilFirstRows(box) {
  const start = performance.now();
  let shownAt: number;
  await createFeed(stateOf(box), settings, ({ turns }) => {
    if (turns) shownAt ??= performance.now();
  }).refresh();
  return shownAt - start;
}

export const telemetry: Scene = {
  async open(atEnd) {
    // The sidebar has loaded the prices long before the panel opens.
    await loadPrices({});
    return [withLog(atEnd, 100_000), withLog(atEnd, 10_000)];
  },
  rows: [
    row('telemetry-last', '`prpt stats --last 10`, 100,000 events', 'Of 10,000', 1.5, (boxes) =>
      raceOf(...boxes.map((box) => () => prpt(box, ['stats', '--last', '10']))),
    ),
    row('telemetry-stats', '`prpt stats`, 100,000 events', 'Node parses the log', 3, ([box]) =>
      race(
        timer(() => prpt(box, ['stats'])),
        parsing(box, logFolder(stateOf(box)), /\.jsonl$/),
        1,
      ),
    ),
    row('telemetry-panel', 'The panel is sent its first rows, 100,000 events', 'Of 10,000', 1.5, (boxes) =>
      race(...boxes.map((box) => () => untilFirstRows(box))),
    ),
    row('telemetry-pause', 'Longest pause while the panel reads 100,000 events', 'The limit', 1, async ([box]) => [
      await longestPause(() => createFeed(stateOf(box), settings, JSON.stringify).refresh()),
      PAUSE_LIMIT_MS,
    ]),
  ],
};

const RESULT = 'ok 12 - the "token" bucket refills after each attempt, under its key (4 ms)\n'.repeat(40);

/** Threads of 200 requests, a third of them Codex's. Returns their tokens. */
function writeTranscripts(box, megabytes: number) {
  let total = 0;
  for (let [n, bytes] = [0, 0]; bytes < megabytes * 2 ** 20; n++) {
    const where = { cwd: `/code/project-${n % 12}`, start: Date.now() - (n + 1) * HOUR_MS };
    const thread = n % 3 === 2 ? codexThread(box.home, where) : claudeThread(box.home, where);
    for (let step = 0; step < 200; step++) {
      if (step % 10 === 0) thread.prompt(`Fix the failing test number ${step}`);
      const input = 20_000 + step * 900 + n;
      thread.reply({ command: step % 10 < 9 && 'npm test', result: RESULT, input, cached: input - 900, output: 200 });
      total += input + 200;
    }
    bytes += thread.save();
  }
  return total;
}

const forgetIndex = (box) => rmSync(join(box.home, '.promptpilot/usage'), { recursive: true, force: true });

async function scan(box) {
  const { totals } = JSON.parse((await prpt(box, ['usage', '--json'])).stdout);
  assert.equal(totals.inputTokens + totals.outputTokens, box.tokens);
}

/** The first scan within `target` times the rival's time, and a later one in a fifth of that. */
function scans(name: string, against: string, target: number, rivalIn) {
  return [
    row(`${name}-first`, 'The first `prpt usage` on 250 MB of transcripts', against, target, (box) =>
      race(
        timer(() => scan(box), { before: () => forgetIndex(box) }),
        rivalIn(box),
      ),
    ),
    row(`${name}-later`, 'A later `prpt usage` on 250 MB of transcripts', against, target / 5, async (box) => {
      await scan(box);
      return race(
        timer(() => scan(box)),
        rivalIn(box),
      );
    }),
  ];
}

const { ccusage } = options.values;
const runCcusage = (box) => timer(() => shell(box, `${ccusage} daily --json --offline`));

export const usage: Scene = {
  async open(atEnd) {
    const box = createSandbox({ git: false });
    atEnd(box.remove);
    await loadPrices({});
    return { ...box, tokens: writeTranscripts(box, 250) };
  },
  rows: [
    ...scans('usage', 'Node parses them', 3, (box) => parsing(box, box.home, /\.jsonl$/)),
    ...(ccusage ? scans('usage-ccusage', 'ccusage', 1, runCcusage) : []),
    row(
      'usage-memory',
      'Peak memory of the first `prpt usage` on 250 MB',
      'Bare Node',
      4,
      async (box) => {
        forgetIndex(box);
        return [await peakMegabytes(box, [PRPT, 'usage']), await peakMegabytes(box, ['-e', '0'])];
      },
      'MB',
    ),
    row('usage-pause', 'Longest pause while the panel reads 250 MB of transcripts', 'The limit', 1, async (box) => {
      forgetIndex(box);
      const feed = createUsageFeed({ env: box.env, settings }, JSON.stringify);
      const read = () => feed.find({ by: 'session', days: 30, session: null }).then(feed.refresh);
      return [await longestPause(read), PAUSE_LIMIT_MS];
    }),
  ],
};
