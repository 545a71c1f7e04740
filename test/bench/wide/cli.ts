// Each command of `prpt` in a small project, and how time and memory grow with what it is given.
import { OFFLINE, PRPT } from '../../support/prpt';
import { DRY_RUN, projectOf, times, usualTurn } from './inputs';
import { nodeStart, peakMegabytes, prpt, race, raceOf, row, type Scene, timer } from './measure';

const NODE = 'A Node start';
const TENTH = 'A tenth of it';

function command(name: string, args: string[], { before = null, after = null, shown = args.join(' ') } = {}) {
  return row(`cli-${name}`, `\`prpt ${shown}\`, 500 files`, NODE, 4, (box) => {
    const around = { before: () => before && prpt(box, before), after: () => after && prpt(box, after) };
    return race(
      timer(() => prpt(box, args), around),
      timer(() => nodeStart(box)),
      5,
    );
  });
}

const repeated = (line, bytes: number) => times(bytes / line(0).length, line).join('');
const prose = (n) => `Handle case ${n} in src/auth.ts and keep its test green.\n`;
const logLine = (n) => `2026-01-01T10:00:00Z INFO request ${n} served in ${n % 90} ms\n`;
const COMPRESS = ['compress', '--command', './serve'];

function growth(name: string, what: string, inputOf: (share: number) => string, run) {
  return row(`cli-${name}`, what, TENTH, 10, (box) => {
    const [whole, tenth] = [inputOf(1), inputOf(0.1)];
    return raceOf(
      () => run(box, whole),
      () => run(box, tenth),
      1,
    );
  });
}

export const cli: Scene = {
  async open(atEnd) {
    const project = projectOf(atEnd, 500);
    for (let n = 0; n < 5; n++) await usualTurn(project, n);
    return project;
  },
  rows: [
    command('dry-run', DRY_RUN, { shown: '--dry-run' }),
    command('show', ['show']),
    command('undo', ['undo'], { after: ['redo'] }),
    command('redo', ['redo'], { before: ['undo'] }),
    command('sessions', ['sessions']),
    command('stats', ['stats']),
    command('usage', ['usage']),
    command('checks', ['checks']),
    command('constraints', ['constraints']),
    command('restart', ['restart', ...OFFLINE], { shown: 'restart' }),
    growth(
      'prompt',
      'A dry run of a 1 MB prompt',
      (share) => repeated(prose, share * 1e6),
      (box, prompt) => prpt(box, ['--dry-run', ...OFFLINE], prompt),
    ),
    growth(
      'handoff',
      '`prpt bootstrap` from 1 MB',
      (share) => `## Goal\nShip it\n## Open items\n${repeated((n) => `- ${prose(n)}`, share * 0.95e6)}`,
      (box, handoff) => {
        box.write({ 'handoff.md': handoff });
        return prpt(box, ['bootstrap']);
      },
    ),
    growth(
      'compress',
      '`prpt compress` on 20 MB',
      (share) => repeated(logLine, share * 20e6),
      (box, log) => prpt(box, COMPRESS, log),
    ),
    row(
      'cli-compress-memory',
      'Peak memory of `prpt compress` on 20 MB',
      TENTH,
      10,
      (box) => Promise.all([20e6, 2e6].map((size) => peakMegabytes(box, [PRPT, ...COMPRESS], repeated(logLine, size)))),
      'MB',
    ),
  ],
};
