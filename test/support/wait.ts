import { setTimeout as sleep } from 'node:timers/promises';

/** Polls until `check` gives something truthy, and returns that. */
export async function waitFor(what: string, check, timeout = 45_000) {
  for (const deadline = Date.now() + timeout; Date.now() < deadline; await sleep(50)) {
    const found = await check();
    if (found) return found;
  }
  throw new Error(`Timed out waiting for ${what}`);
}

const PRESS_AGAIN_MS = 2000;

/** Both agents drop a key that comes just as a dialog opens. Like a user, this presses again while the dialog stays. */
export async function answerDialog(dialog: RegExp, screen, press) {
  const isShown = async () => dialog.test(await screen());
  await waitFor(`${dialog}`, isShown);
  let pressedAt = 0;
  await waitFor(`${dialog} to go`, async () => {
    if (!(await isShown())) return true;
    if (Date.now() - pressedAt < PRESS_AGAIN_MS) return false;
    await press();
    pressedAt = Date.now();
  });
}

/** A lone Esc just as Codex opens its first dialog makes it deaf to every key. A pointer that moves shows it is ready. */
export async function leaveDialog(screen, pressDown, pressEsc) {
  await answerDialog(/[❯›] 1\. /, screen, pressDown);
  await pressEsc();
}
