// The loop that takes letters from `<mailbox>/inbox` and writes what has changed. channel/mailbox.ts is the other side.
import { etc, verifyAsync } from '@noble/ed25519';
import type { Envelope } from '../channel/letters';
import type { Engine } from './engine';
import { launch } from './launch';
import { publishOffers } from './offers';
import { answer, publishRequests } from './requests';
import { finishStop, steer, stop } from './running-turn';
import { complete } from './small-model';
import { checkPending, pendingText, start } from './start-turn';
import { acknowledge, alarm, hurry, nudge, publishState } from './state';

const TICK_MS = 25;
const REST_MS = 2000;
const REST_WITHOUT_BELL_MS = 100;
/** It ends when its input closes, however Claude Code ends. */
const FOLLOW_BELL = 'tail -c +1 -f "$0" & trap "kill $!" EXIT HUP TERM; read -r _';

/** Of the letters taken, so that a copy of one does nothing. */
const signatures = new Set<string>();

export async function serve($: Engine): Promise<void> {
  let restMs = REST_MS;
  const poll = (): void => {
    restMs = REST_WITHOUT_BELL_MS;
  };
  listenToBell($).then(poll, poll);
  for (;;) {
    alarm.isDue = alarm.isUrgent = false;
    await tick($).catch(nudge);
    if (!alarm.isUrgent) await rest($, alarm.isDue || pendingText() !== null ? TICK_MS : restMs);
  }
}

function rest($: Engine, milliseconds: number): Promise<void> {
  const isGathering = alarm.isDue;
  return new Promise((wake, fail) => {
    alarm.wake = () => (alarm.isUrgent || !isGathering ? wake() : undefined);
    $.clock.sleep(milliseconds).then(wake, fail);
  });
}

/** Looking into the inbox at every tick would cost an idle agent several percent of a core. */
async function listenToBell($: Engine): Promise<void> {
  const { token } = await $.process.open({ argv: ['/bin/sh', '-c', FOLLOW_BELL, `${launch.mailbox}/bell`] });
  while ((await $.process.read({ token })).stream === 'stdout') hurry();
}

async function tick($: Engine): Promise<void> {
  await publishRequests($);
  // Before the inbox is listed too, since a receipt may be what has woken us.
  await publishState($);
  for (const { name } of await $.fs.list(`${launch.mailbox}/inbox`)) {
    alarm.isDue = true;
    await take($, name);
  }
  void finishStop($);
  await checkPending($);
  publishOffers($).catch(() => {});
  await publishState($);
}

async function take($: Engine, name: string): Promise<void> {
  const kind = /\.(start|steer|stop|answer|complete)$/.exec(name)?.[1];
  if (!kind) return;
  if (kind === 'start' && (pendingText() !== null || (await $.session.info()).state.status !== 'idle')) return;
  // The sender withdraws a letter by deleting it, so only one of us can have it.
  const taken = `${launch.mailbox}/taken`;
  await $.fs.rename(`${launch.mailbox}/inbox/${name}`, taken);
  const { text, signature }: Envelope = JSON.parse(await $.fs.read(taken));
  const [isSigned] = await Promise.all([isOurs(text, signature), $.fs.remove(taken)]);
  if (signatures.has(signature) || !isSigned) return;
  signatures.add(signature);
  const [signedKind, letter] = JSON.parse(text);
  if (signedKind !== kind) return;
  const work =
    kind === 'start'
      ? start($, letter)
      : kind === 'steer'
        ? steer($, letter)
        : kind === 'stop'
          ? stop($, letter)
          : kind === 'complete'
            ? complete($, letter)
            : answer(letter);
  work.catch((error) => acknowledge(letter, { failed: String(error) }));
}

/** The agent may be able to write to the inbox, and must not speak or answer for the user. */
function isOurs(text: string, signature: string): Promise<boolean> {
  return verifyAsync(etc.hexToBytes(signature), new TextEncoder().encode(text), etc.hexToBytes(launch.publicKey));
}
