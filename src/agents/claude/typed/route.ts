// Lends the reader of a typed prompt this session's login and its question dialog. It never drops or changes the prompt.
import { HELD_FILE, type Letter, type Offer, type Reply } from '../../typed/letters';
import { isGuarded } from '../mod/guard';
import type { Engine, Next, Prompt, Submission, Verdict } from './engine';

const TICK_MS = 20;
/** A reader that has sent nothing for a minute has died, or does without us. */
const IDLE_TICKS = 60_000 / TICK_MS;
/** A hook has ten seconds, besides the time that the user takes to answer. */
const LONGEST_HOLD_MS = 8000;
const AS_IT_IS = 'Send as it is';
const MAX_OPTIONS = 4;

interface Hold {
  state: 'waiting' | 'asking' | 'released';
  release(context: string | null): void;
}

interface Offered {
  file: string;
  line: string;
}

let guardedOffer: Offered | null = null;
let isAttended = true;
let serving = new AbortController();

/** `claude -p` would not exit while a call of ours is under way. The reader then asks in a process of its own. */
export function stopIfUnattended(): void {
  if (isAttended) return;
  serving.abort();
  serving = new AbortController();
}

export async function routeTyped($: Engine, e: Prompt, next: Next, lines: string): Promise<Verdict> {
  // An editor puts what is open or selected before the prompt, in tags.
  const isAllThereIs = !e.attachments?.length && !e.prompt.trimStart().startsWith('<');
  const made = await offer($, lines, isAllThereIs).catch(() => null);
  const verdict = await next(e).finally(() => made && $.fs.remove(made.file).catch(() => {}));
  const mayHold = !verdict?.block && !verdict?.preventContinuation;
  const context = made && (await attend($, made.line, mayHold, next.signal).catch(() => null));
  return context ? { ...verdict, additionalContext: [...(verdict?.additionalContext ?? []), context] } : verdict;
}

/**
 * Under the guard, `routeTyped` is never called, and no other event between the hooks and the request holds a prompt.
 * So the login alone is offered at `prompt.submit`, and lent from `turn.start` on.
 */
export async function offerIfGuarded($: Engine, { origin }: Submission, lines: string): Promise<void> {
  if (isGuarded() && origin.kind !== 'plugin') guardedOffer = await offer($, lines, false).catch(() => null);
}

export function attendIfGuarded($: Engine, signal: AbortSignal): void {
  if (!guardedOffer) return;
  $.fs.remove(guardedOffer.file).catch(() => {});
  attend($, guardedOffer.line, false, signal).catch(() => {});
  guardedOffer = null;
}

async function offer($: Engine, lines: string, mayAsk: boolean): Promise<Offered> {
  const [env, turns, thread] = await Promise.all([$.process.hookEnv(), $.session.turns(), $.session.id()]);
  isAttended = env.CLAUDE_CODE_SESSION_ATTENDED === '1';
  const made: Offer = { id: crypto.randomUUID(), canAsk: isAttended && mayAsk, hasEarlierTurns: turns > 0 };
  const file = `${lines}/${thread}.offer`;
  await $.fs.write(file, JSON.stringify(made));
  return { file, line: `${lines}/${made.id}` };
}

/** Returns when the prompt may go, with what goes along. The line is served for as long as it stands. */
async function attend($: Engine, line: string, mayHold: boolean, signal: AbortSignal): Promise<string | null> {
  if (!(await $.fs.exists(line))) return null;
  const isHeld = mayHold && (await $.fs.exists(`${line}/${HELD_FILE}`));
  return new Promise((resolve) => {
    const hold: Hold = {
      state: 'waiting',
      release(context) {
        hold.state = 'released';
        resolve(context);
      },
    };
    const release = (): void => hold.release(null);
    const unlessAsking = (): void => (hold.state === 'asking' ? undefined : release());
    if (isHeld) $.clock.sleep(LONGEST_HOLD_MS).then(unlessAsking, unlessAsking);
    else release();
    signal.addEventListener('abort', () => {
      // Esc has put the prompt back into the input box.
      if (hold.state !== 'released') $.fs.remove(`${line}/${HELD_FILE}`).catch(() => {});
      release();
    });
    serve($, line, hold).then(release, release);
  });
}

async function serve($: Engine, line: string, hold: Hold): Promise<void> {
  const { signal } = serving;
  for (let number = 0, idle = 0; idle < IDLE_TICKS && !signal.aborted && (await $.fs.exists(line)); idle++) {
    const path = `${line}/${number}`;
    if (!(await $.fs.exists(`${path}.letter`))) {
      await $.clock.sleep(TICK_MS);
      continue;
    }
    // The reader withdraws a letter by deleting it, so only one of us can have it.
    await $.fs.rename(`${path}.letter`, `${path}.taken`);
    const reply = await replyTo($, JSON.parse(await $.fs.read(`${path}.taken`)), hold, signal).catch(() => null);
    // A write would make the folder again.
    if (!(await $.fs.exists(line))) return;
    await $.fs.write(`${path}.taken`, JSON.stringify(reply));
    await $.fs.rename(`${path}.taken`, `${path}.reply`);
    [number, idle] = [number + 1, 0];
  }
}

async function replyTo($: Engine, letter: Letter, hold: Hold, signal: AbortSignal): Promise<Reply> {
  if (letter.kind === 'complete') {
    const result = await $.model.complete(letter.request, { signal });
    return signal.aborted ? null : JSON.stringify(result);
  }
  if (hold.state !== 'waiting') return null;
  if (letter.kind === 'release') {
    hold.release(letter.context);
    return '';
  }
  hold.state = 'asking';
  const { question } = letter;
  const offered = [...letter.options.slice(0, MAX_OPTIONS - 1), AS_IT_IS];
  // Claude Code would pad a single option with "Yes" or "No".
  const options = offered.length > 1 ? offered : ['Suggest options before changing anything', AS_IT_IS];
  const chosen = await $.ui.ask(question, { options, header: 'PromptPilot' }).catch(() => '');
  const answer = chosen.trim() === '' || chosen === AS_IT_IS ? null : chosen;
  hold.release(answer && `Before this prompt was sent, the user was asked: ${question}\nThe user answered: ${answer}`);
  return answer;
}
