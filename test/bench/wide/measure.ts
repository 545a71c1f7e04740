// What a row is, and the ways to take its two figures.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { PRPT } from '../../support/prpt';
import { options } from './options';

export interface Row {
  name: string;
  what: string;
  against: string;
  target: number;
  unit: string;
  /** Our figure and the yardstick's. It leaves the input fit for the other rows, which may run without it. */
  measure(input): Promise<number[]>;
}

/** Rows that share an input, which is built only if one of them is chosen. */
export interface Scene {
  open(atEnd: (cleanUp: () => unknown) => void): Promise<unknown>;
  rows: Row[];
}

export function row(name: string, what: string, against: string, target: number, measure, unit = 'ms'): Row {
  return { name, what, against, target, measure, unit };
}

const ROW_MS = 1200;
const MOST_ROUNDS = 25;

export const percentile = (values: number[], share: number) =>
  values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1];
export const median = (values: number[]) => percentile(values, 0.5);

/** Gives the time of `work` alone. */
export function timer(work: () => unknown, { before = (): unknown => null, after = (): unknown => null } = {}) {
  return async () => {
    await before();
    const start = performance.now();
    await work();
    const time = performance.now() - start;
    await after();
    return time;
  };
}

/** The median of each side. They take turns, so that both meet the same load. */
export async function race(ours: () => Promise<number>, theirs: () => Promise<number>, leastRounds = 3) {
  const [start, rounds] = [performance.now(), []];
  while (rounds.length < leastRounds || (performance.now() - start < ROW_MS && rounds.length < MOST_ROUNDS)) {
    rounds.push([await ours(), await theirs()]);
  }
  return [0, 1].map((side) => median(rounds.map((round) => round[side])));
}

export const raceOf = (ours: () => unknown, theirs: () => unknown, leastRounds?: number) =>
  race(timer(ours), timer(theirs), leastRounds);

/** A program that fails has no time worth reporting, so that throws. */
export async function program(box, file: string, args: string[], input = '') {
  const child = spawn(file, args, { cwd: box.project, env: { ...box.env, CLAUDE_PROJECT_DIR: box.project } });
  child.stdin.on('error', () => {}).end(input);
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  if (code !== 0) throw new Error(`${args.join(' ').slice(0, 200)} ended with ${code}: ${stderr.slice(-2000)}`);
  return { stdout, stderr };
}

const { profile } = options.values;
const PROFILING = profile ? ['--cpu-prof', `--cpu-prof-dir=${resolve(profile)}`] : [];

export const node = (box, args: string[], input?: string) => program(box, process.execPath, args, input);
export const nodeStart = (box) => node(box, ['-e', '0']);
export const prpt = (box, args: string[], input?: string) => node(box, [...PROFILING, PRPT, ...args], input);
export const shell = (box, command: string, input?: string) => program(box, '/bin/sh', ['-c', command], input);

/** The least that a Node program can do if git does the job. */
export async function nodeAnd(box, command: string) {
  await nodeStart(box);
  await shell(box, command);
}

const PARSE = `const fs = require('fs');
  for (const path of JSON.parse(fs.readFileSync(0)))
    for (const line of fs.readFileSync(path, 'utf8').split('\\n')) if (line) JSON.parse(line);`;

/** The time of a Node program that is told the files, and only reads them and parses each line. */
export function parsing(box, folder: string, names: RegExp) {
  const found = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((name) => names.test(name));
  const paths = JSON.stringify(found.map((name) => join(folder, name)));
  return timer(() => node(box, ['-e', PARSE], paths));
}

export async function peakMegabytes(box, args: string[], input?: string) {
  // Not `maxRSS`, which starts at the size of the parent process.
  const report = `data:text/javascript,import fs from "node:fs";process.on("exit",()=>console.error(fs.readFileSync("/proc/self/status","utf8")))`;
  const { stderr } = await node(box, ['--import', report, ...args], input);
  return Number(/VmHWM:\s*(\d+)/.exec(stderr)[1]) / 1024;
}

/** The longest time for which `work` keeps this process from doing anything else. */
export async function longestPause(work: () => unknown) {
  const delay = monitorEventLoopDelay({ resolution: 1 });
  delay.enable();
  await sleep(5);
  await work();
  await sleep(5);
  delay.disable();
  return delay.max / 1e6;
}
