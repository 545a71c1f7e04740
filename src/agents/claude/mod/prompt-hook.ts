// Our hook has nothing to add to a prompt of ours. It runs while the model is asked, and the reply waits for it.
import type { Engine, Events, Next } from './engine';
import { launch } from './launch';

let running: Promise<unknown> | null = null;

export async function promptHookEnded(): Promise<void> {
  await running;
}

/** `text` is the message. The event names only the command, if one carried it. */
export async function hookAlongside(
  $: Engine,
  e: Events['classic.UserPromptSubmit'],
  next: Next<'classic.UserPromptSubmit'>,
  text: string,
): ReturnType<Next<'classic.UserPromptSubmit'>> {
  if (!launch.promptHook) return next(e);
  const options = { env: await $.process.hookEnv(), stdin: JSON.stringify({ ...e, prompt: text }) };
  await $.env.set('PROMPTPILOT_PROMPT_HOOK', `aside:${e.session_id}`);
  try {
    return await next(e);
  } finally {
    await $.env.set('PROMPTPILOT_PROMPT_HOOK', undefined);
    running = $.process.run(['/bin/sh', '-c', launch.promptHook], options).catch(() => {});
  }
}
