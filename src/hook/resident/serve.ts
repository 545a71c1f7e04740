// The process that serves all the hooks of one agent, so that none has to start Node. A launcher starts it, rings it
// with a signal, and handles a call itself whenever this process is absent or silent.

import { chmodSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { basename, dirname, extname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { OUTCOMES, RING } from '../../agents/hooks/runtime';
import { isAlive, ownerOf, THIS_PROCESS } from '../../workspace/owner';
import { realPath } from '../../workspace/paths';
import { OWNER_ONLY_FILE } from '../../workspace/private-files';
import type { HookCall } from '../call';
import { ROLES, serveCall } from '../roles';
import { answerFile, callsTo, eventFile, holderOf, removeLeftovers, timeOf } from './files';

const LOOK_MS = 250;
/** An agent can be a daemon that lives for weeks. */
const IDLE_MS = 30 * 60_000;
const MAX_MEMORY_BYTES = 80 * 2 ** 20;
/** Later calls do not wait for what is left of a call this long after its reply. */
const REST_PATIENCE_MS = 5000;
const MAX_EVENT_BYTES = 2 ** 20;

/** The calls whose launcher waits. */
const waiting = new Set<string>();
const unfinished = new Map<Promise<unknown>, { repliedAt: number | null }>();
let lastCallAt = Date.now();

/** `resident` is this agent's file in the folder of residents. Resolves when the process is to end. */
export async function serve(resident: string): Promise<void> {
  const agent = ownerOf(Number(basename(resident)));
  const isHolder = (): boolean => holderOf(resident) === THIS_PROCESS;
  const takeCalls = (): void => {
    const takesNew = isHolder();
    for (const call of callsTo(resident)) if (takesNew || waiting.has(call)) take(call);
  };
  // It must not keep the project's folder in use.
  process.chdir('/');
  process.on(`SIG${RING}`, takeCalls);
  chmodSync(resident, OWNER_ONLY_FILE);
  writeFileSync(resident, `${process.pid} ${THIS_PROCESS}\n`);
  takeCalls();

  await sleep(LOOK_MS);
  await Promise.all(Object.values(ROLES).map((load) => load()));
  removeLeftovers(dirname(resident));
  const isSpent = (): boolean => Date.now() - lastCallAt > IDLE_MS || process.memoryUsage.rss() > MAX_MEMORY_BYTES;
  while (isAlive(agent) && isHolder() && (unfinished.size > 0 || !isSpent())) await sleep(LOOK_MS);

  if (isHolder()) {
    rmSync(resident, { force: true });
    for (const call of callsTo(resident)) take(call);
  }
  await Promise.all(unfinished.keys());
  removeLeftovers(dirname(resident));
}

function take(call: string): void {
  const size = statSync(eventFile(call), { throwIfNoEntry: false })?.size;
  // An empty one asks for a sign of life from whoever has the call.
  if (size === undefined || (size === 0 && !waiting.has(call))) return;
  const sent = size <= MAX_EVENT_BYTES ? readFileSync(eventFile(call), 'utf8') : null;
  rmSync(eventFile(call), { force: true });
  if (waiting.has(call)) return;
  waiting.add(call);
  lastCallAt = Date.now();

  const state = { repliedAt: null as number | null };
  function end(outcome: string, answer = ''): true {
    if (state.repliedAt === null) release(call, `${outcome}\n${answer}`);
    state.repliedAt ??= Date.now();
    return true;
  }
  const handBack = (): boolean => state.repliedAt === null && end(OUTCOMES.handedBack);
  const reply = (answer: object | null): void =>
    void (answer ? end(OUTCOMES.answered, JSON.stringify(answer)) : end(OUTCOMES.silent));
  const earlierWork = (): Promise<unknown> => restOfAllBut(state);

  async function handle(text: string): Promise<void> {
    const launcherPid = launcherOf(call);
    await serveCall({ ...callIn(text), at: timeOf(call), launcherPid, isRepeat: false, reply, handBack, earlierWork });
    reply(null);
  }
  if (sent === null) return void handBack();
  const work: Promise<unknown> = handle(sent)
    .catch(handBack)
    .then(() => unfinished.delete(work));
  unfinished.set(work, state);
}

function restOfAllBut(own: object): Promise<unknown> {
  const rests = [...unfinished].flatMap(([work, other]) => {
    if (other === own || other.repliedAt === null) return [];
    return Promise.race([work, sleep(Math.max(0, other.repliedAt + REST_PATIENCE_MS - Date.now()))]);
  });
  return Promise.all(rests);
}

/** The fields end in NUL: the folder, the number of arguments, the arguments, variables, and last the event. */
function callIn(sent: string): Pick<HookCall, 'args' | 'text' | 'cwd' | 'env'> {
  const [cwd = '', count, ...fields] = sent.split('\0').slice(0, -1);
  const args = fields.splice(0, Number(count));
  const text = fields.pop() ?? '';
  const env = { ...process.env };
  for (const field of fields) {
    const [name, value] = [field.slice(0, field.indexOf('=')), field.slice(field.indexOf('=') + 1)];
    if (value) env[name] = value;
    else delete env[name];
  }
  return { args, text, cwd: realPath(cwd), env };
}

const launcherOf = (call: string): number => Number(extname(call).slice(1));

/** The launcher has the file open, and takes its deletion as the sign that the answer is whole. */
function release(call: string, text: string): void {
  waiting.delete(call);
  try {
    try {
      writeFileSync(answerFile(call), text, { flag: 'r+' });
    } catch {
      truncateSync(answerFile(call));
    }
    rmSync(answerFile(call));
    // Any other process that has this id by now ignores the signal.
    process.kill(launcherOf(call), `SIG${RING}`);
  } catch {
    // The agent has ended the launcher.
  }
}
