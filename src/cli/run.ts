// The end of `prpt <prompt>`: the agent's run, and the receipt.

import { DRIVERS } from '../agents/drivers';
import { runHeadless } from '../agents/headless';
import type { InstalledAgent } from '../agents/turn';
import { tooOldMessage } from '../agents/versions';
import { verdictText } from '../checks/record';
import { refusalsOf } from '../session/constraints/enforcement';
import { readSession } from '../session/store';
import { lastingConstraints, whyUnenforced } from '../setup/enforcement';
import { cleanedAwayMessage } from '../setup/hooks/cleaned';
import { hooksForLaunch } from '../setup/hooks/launcher';
import { oneLine } from '../text/clip';
import { someOf, unique } from '../text/lists';
import { count } from '../text/numbers';
import { rivalIn } from '../turn/at-work';
import type { Checkout } from '../turn/checkout';
import { type Finished, finishWithoutAgent } from '../turn/life/finish';
import { earlierReplies, outcomeIn } from '../turn/life/outcome';
import { endOrphans } from '../turn/life/recovery';
import { type Runner, runTurn } from '../turn/life/run';
import type { BegunTurn, DecidedTurn } from '../turn/turn';
import { updateTurn } from '../turn/turn-store';
import { unenforcedWarning } from '../turn/unenforced';
import { expireCopies } from '../undo/expire';
import { messageOf } from '../workspace/errors';
import { ownerOf } from '../workspace/owner';
import { stepPrinter } from './live-steps';
import { canAsk, confirm, EXIT, labelled, printJson, printText, progress, warn } from './output';
import { resultJson } from './result-json';
import { offerRollover } from './rollover-offer';
import type { TurnOptions } from './turn-options';
import { HOOK_RUNTIME, workingFolder } from './workspace';

const SHOWN_PROMPT_LENGTH = 80;

export async function finishLeftovers(checkout: Checkout): Promise<void> {
  for (const { source, prompt, phase } of await endOrphans(checkout)) {
    const end = phase === 'unsent' ? 'The agent never got it.' : 'That turn is now recorded from its transcript.';
    if (source === 'cli') warn(`prpt was killed during "${oneLine(prompt, SHOWN_PROMPT_LENGTH)}". ${end}`);
  }
}

export async function endWithoutAgent(
  checkout: Checkout,
  decided: DecidedTurn,
  text: string,
  { json }: TurnOptions,
): Promise<void> {
  const finished = await finishWithoutAgent(checkout, decided);
  if (!finished) return;
  if (json) printJson(resultJson(checkout, finished));
  else printText(text);
  for (const warning of finished.turn.warnings) warn(warning);
  if (decided.decision.route === 'clarify') progress('Run prpt again with the answer in the prompt, or add --auto.');
  else progress(labelled(finished.turn.receipt), 'dim');
}

/** Stands in for the trust dialog that Claude Code skips without a terminal. Where nobody can answer, it only warns. */
export async function mayStart(agent: InstalledAgent, { env }: Checkout, options: TurnOptions): Promise<boolean> {
  let files: string[];
  try {
    files = DRIVERS[agent.id].untrustedSettings(workingFolder(options), env);
  } catch (error) {
    warn(`Cannot tell whether ${agent.name} trusts this folder: ${messageOf(error)}`);
    return true;
  }
  if (files.length === 0) return true;
  warn(
    `You have not trusted this folder in ${agent.name}, yet it will obey ${files.join(' and ')}, ` +
      `which can start programs and redirect your key. To trust the folder for good, start \`${agent.id}\` in it once.`,
  );
  return !canAsk() || confirm('Run it anyway?');
}

export async function runAgent(
  checkout: Checkout,
  decided: DecidedTurn,
  agent: InstalledAgent,
  options: TurnOptions,
  signal: AbortSignal,
): Promise<void> {
  const cleaned = cleanedAwayMessage(checkout.stateFolder, checkout.folder);
  if (cleaned) warn(`${cleaned} To put them back: prpt install-hook`);
  if (rivalIn(checkout.store, checkout.folder, decided.sessionId)) {
    warn('Another session is at work on the same files. prpt new-session --worktree gives a task its own.');
  }
  const tooOld = tooOldMessage(agent, checkout.env);
  const runner = await runnerFor(checkout, decided, agent, options, signal);
  // The stored reply is masked, and the user gets it as the agent gave it.
  let lastMessage: string | null = null;
  const launch: Runner['launch'] = async (request, onEvent) => {
    const outcome = await runner.launch(request, onEvent);
    lastMessage = outcome.lastMessage ?? lastMessage;
    return outcome;
  };
  const { store, folder, env } = checkout;
  const lasting = await lastingConstraints(store, readSession(store, decided.sessionId), folder);
  const unenforced = await whyUnenforced(lasting, agent.id, folder, env).catch(() => null);
  if (unenforced) warn(unenforced);
  const result = await runTurn(checkout, decided, { ...runner, launch });
  if (!result) return;
  const turn = { ...result.turn, decision: decided.decision, lastMessage };
  const reply = [...earlierReplies(result.turn), lastMessage].filter(Boolean).join('\n\n');
  if (options.json) printJson(resultJson(checkout, { ...result, turn }));
  else if (reply) printText(reply);
  showFindings(checkout, result);
  const missed = !unenforced && !store.whyUnsaved() && unenforcedWarning(turn);
  if (missed) warn(`${missed} "prpt doctor" may say why.`);
  const advice = await tooOld;
  if (advice) warn(advice);
  progress(labelled(turn.receipt), 'dim');
  await offerRollover(checkout, turn.sessionId, agent.id, options.memory);
  if (turn.phase !== 'finished' || turn.verify?.status === 'failed') process.exitCode = EXIT.failed;
  await expireCopies(checkout).catch((error: unknown) => warn(`Old snapshots were not removed: ${messageOf(error)}`));
}

async function runnerFor(
  checkout: Checkout,
  turn: DecidedTurn,
  agent: InstalledAgent,
  options: TurnOptions,
  signal: AbortSignal,
): Promise<Runner> {
  const { env, store, folder } = checkout;
  const { verify, verifyCommand: command = null, verifyRetries: retries, verifyTimeout: timeoutSeconds } = options;
  const hooks = await hooksForLaunch(agent.id, HOOK_RUNTIME, env).catch((error: unknown) => {
    warn(`The hooks could not be set up, so constraints are only checked afterwards: ${messageOf(error)}`);
    return null;
  });
  const onProcess = (pid: number): void =>
    void updateTurn(store, turn, ({ run }) => ({ run: run && { ...run, agentProcess: ownerOf(pid) } }));
  const onCheck = (check: string): void => progress(`Running ${check}…`, 'dim');
  return {
    agent,
    cwd: workingFolder(options),
    args: options.toolArg,
    hooks,
    memory: options.memory,
    checking: { verify: verify || command ? { folder, command, retries, timeoutSeconds } : null, signal, onCheck },
    launch(request, onEvent) {
      progress(`Running ${agent.name}${request.resume ? ' in its earlier thread' : ''}…`, 'dim');
      const printStep = stepPrinter(request.cwd);
      return runHeadless(request, {
        env,
        signal,
        onEvent(event) {
          if (event.kind === 'step') for (const step of event.steps) printStep(step);
          onEvent(event);
        },
        onProcess,
        onProgress: (line) => progress(`  ${line}`, 'dim'),
      });
    },
  };
}

function showFindings({ stateFolder }: Checkout, { turn }: Finished<BegunTurn>): void {
  const outcome = outcomeIn(turn.run);
  const { effects, notes, warnings, broken, changes, rollover } = turn;
  for (const { text } of effects.adopted) progress(`Standing from now on: "${text}"`, 'dim');
  for (const text of effects.suggested)
    progress(`To keep "${text}" for later turns, use prpt constraints --add.`, 'dim');
  for (const { text, only = [] } of effects.lifted)
    warn(`This prompt lifted "${text}" for ${only.length > 0 ? `${someOf(only, 3)} in ` : ''}this task.`);
  for (const { text } of effects.retired)
    warn(`This prompt retired the standing constraint "${text}". Repeat it to bring it back.`);
  if (rollover) progress(`A fresh thread took over from one of ${count(rollover.tokensBefore)} tokens.`, 'dim');
  for (const text of [...notes, ...warnings]) warn(text);
  for (const text of changes?.leftOut ?? []) (changes?.isLeftOutUsual ? progress : warn)(text);
  for (const { id, subject } of changes?.commits ?? []) progress(`Committed ${id.slice(0, 7)} ${subject}`, 'dim');
  const others = changes?.files.filter(({ by }) => by !== 'turn').map(({ path }) => path) ?? [];
  if (others.length > 0) progress(`Changed meanwhile, and not by this turn: ${someOf(others, 3)}`, 'dim');
  const refusals = refusalsOf(stateFolder, turn.sessionId, turn.id);
  for (const { subject, constraint, wasAllowed } of refusals) {
    if (!wasAllowed) warn(`Refused ${subject} under "${constraint}".`);
  }
  for (const { constraint, file } of broken)
    warn(`${file} changed under "${constraint}". To put it back: prpt undo --file ${file}`);
  // The agent counts our refusals among its denials, but no argument of its own would allow those.
  const calls = outcome.denied ? (outcome.denied.calls ?? [{ id: null, ...outcome.denied }]) : [];
  const denied = calls.filter(({ id }) => !refusals.some(({ callId }) => callId === id));
  if (denied.length > 0) {
    const flags = unique(denied.flatMap(({ allowWith }) => allowWith)).map((arg) => `--tool-arg=${arg}`);
    warn(
      `The agent was denied ${unique(denied.map(({ what }) => what)).join('; ')}. To allow that, add: ${flags.join(' ')}`,
    );
  }
  const verdict = turn.checks && verdictText(turn.checks);
  if (verdict) progress(`Verdict: ${verdict}`, turn.checks?.state === 'failed' ? 'red' : 'dim');
  if (outcome.status === 'failed') progress(outcome.error ?? 'The agent failed.', 'red');
  if (outcome.status === 'interrupted') warn('Interrupted.');
}
