// The script that agents start when a thread or a turn begins or ends.
import './plain-parsing';
import { openStore } from '../../session/store';
import type { Checkout } from '../../turn/checkout';
import { answerEvent, claimEvent, type HookEvent, noteFault, unlessUnwritable } from '../event';
import { EXPIRY_COMMAND, expiryCommand } from './background-expiry';
import { SNAPSHOT_COMMAND, snapshotCommand } from './background-snapshot';
import { onFailure, onInterrupt, onSessionEnd, onStop } from './ending';
import { onPrompt } from './prompt';
import { onSessionStart, onSubagentStart } from './start';
import { startReading } from './start-reading';

const HANDLERS: Record<string, (event: HookEvent, checkout: Checkout) => Promise<object | null>> = {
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

async function handle(event: HookEvent): Promise<object | null> {
  const { name, root, stateFolder, settings, env } = event;
  const handler = HANDLERS[name];
  if (!handler || !claimEvent(event)) return null;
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

if (process.argv[2] === SNAPSHOT_COMMAND) void snapshotCommand(process.cwd(), process.env, process.argv.slice(3));
else if (process.argv[2] === EXPIRY_COMMAND) void expiryCommand(process.argv.slice(3));
// The agent waits for this process, so a snapshot that is still running must not keep it alive.
else void answerEvent(handle).then(() => process.exit());
