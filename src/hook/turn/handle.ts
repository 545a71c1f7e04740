// The hook for when a thread or a turn begins or ends.
import './plain-parsing';
import type { SentEvent } from '../../agents/hooks/input';
import { openStore } from '../../session/store';
import type { Checkout } from '../../turn/checkout';
import type { HookCall } from '../call';
import { answerEvent, claimEvent, type HookEvent, noteFault, unlessUnwritable } from '../event';
import { finishStopped, onFailure, onInterrupt, onSessionEnd, onStop } from './ending';
import { onPrompt } from './prompt';
import { onSessionStart, onSubagentStart } from './start';
import { startReading } from './start-reading';

type Handlers = Record<string, (event: HookEvent, checkout: Checkout) => Promise<object | null>>;

const HANDLERS: Handlers = {
  SessionStart: onSessionStart,
  SubagentStart: onSubagentStart,
  UserPromptSubmit: onPrompt,
  Stop: onStop,
  StopFailure: onFailure,
  Interrupt: onInterrupt,
  SessionEnd: onSessionEnd,
};

/** Whatever is wrong with the store is said once for each prompt, where the user is looking. */
const SHOWS_WARNINGS = ['SessionStart', 'UserPromptSubmit'];

export const answerTurn = (call: HookCall): Promise<void> => answerEvent(call, (event) => handle(event, HANDLERS));

/** For an ending that the resident process has answered already. */
export function finishAnswered(sent: SentEvent): Promise<void> {
  const unheard = { reply: () => {}, handBack: () => false, earlierWork: async () => {} };
  const call = { ...sent, ...unheard, at: Date.now(), launcherPid: null, isRepeat: false };
  return answerEvent(call, (event) => handle(event, { ...HANDLERS, Stop: finishStopped }));
}

async function handle(event: HookEvent, handlers: Handlers): Promise<object | null> {
  const { name, root, stateFolder, settings, env } = event;
  const handler = handlers[name];
  if (!handler || !claimEvent(event)) return null;
  await event.earlierWork();
  const warnings: string[] = [];
  function warn(message: string): void {
    noteFault(event, message);
    warnings.push(`PromptPilot: ${message}`);
  }
  const store = openStore(stateFolder, { warn, keepsUnsaved: true, root });
  const checkout = { folder: root, stateFolder, env, store, settings };
  const answer: { systemMessage?: string } | null = await handler(event, checkout);
  if (name === 'UserPromptSubmit') unlessUnwritable(event, () => startReading(event, checkout), undefined);
  if (warnings.length === 0 || !SHOWS_WARNINGS.includes(name)) return answer;
  return { ...answer, systemMessage: [answer?.systemMessage ?? [], warnings].flat().join('\n') };
}
