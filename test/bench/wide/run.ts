// Measures the chosen rows and prints them as a Markdown table, the worst gap to a target first.
import { cli } from './cli';
import { editor } from './editor';
import { flood } from './flood';
import type { Row, Scene } from './measure';
import { history, longSession } from './sessions';
import { steps } from './steps';
import { telemetry, usage } from './telemetry';
import { manyFiles, worktrees } from './trees';

const SCENES: Scene[] = [cli, history, longSession, steps, manyFiles, worktrees, flood, telemetry, usage, editor];
const ALL_ROWS = SCENES.flatMap(({ rows }) => rows);

interface Result extends Row {
  ours: number;
  theirs: number;
}

export function list() {
  for (const { name, what } of ALL_ROWS) console.log(`${name.padEnd(24)}${what}`);
}

export async function run(starts: string[]) {
  const unknown = starts.find((start) => !ALL_ROWS.some(({ name }) => name.startsWith(start)));
  if (unknown) throw new Error(`No row begins with "${unknown}". --list names them.`);
  const isChosen = ({ name }: Row) => starts.length === 0 || starts.some((start) => name.startsWith(start));
  const results: Result[] = [];
  for (const { open, rows } of SCENES.filter(({ rows }) => rows.some(isChosen))) {
    const cleanUps = [];
    try {
      const input = await open((cleanUp) => cleanUps.unshift(cleanUp));
      for (const row of rows.filter(isChosen)) results.push(...(await measured(row, input)));
    } finally {
      for (const cleanUp of cleanUps) await cleanUp();
    }
  }
  const gapOf = ({ ours, theirs, target }: Result) => ours / theirs / target;
  console.log('| Row | What | Measured | Yardstick | Ratio | Target |\n|---|---|---|---|---|---|');
  for (const result of results.sort((one, other) => gapOf(other) - gapOf(one))) console.log(lineOf(result));
}

/** A row that fails does not cost the others their figures. */
async function measured(row: Row, input: unknown): Promise<Result[]> {
  try {
    const [ours, theirs] = await row.measure(input);
    console.error(`${process.uptime().toFixed(0).padStart(4)} s  ${row.name}: ${figure(ours)} to ${figure(theirs)}`);
    return [{ ...row, ours, theirs }];
  } catch (error) {
    console.error(`${row.name} failed:`, error);
    process.exitCode = 1;
    return [];
  }
}

const figure = (value: number) => Number(value.toPrecision(3)).toLocaleString('en-US');

function lineOf({ name, what, against, unit, target, ours, theirs }: Result) {
  const ratio = (ours / theirs).toFixed(2);
  const shown = Number(ratio) > target ? `**${ratio}**` : ratio;
  return `| \`${name}\` | ${what} | ${figure(ours)} ${unit} | ${against}: ${figure(theirs)} | ${shown} | ${target} |`;
}
