// `prpt <prompt>`: decide, ask if need be, then show the decision or run it.

import { basename, join, resolve } from 'node:path';
import { agentToRun, missingAgentMessage } from '../agents/choice';
import { findAgents } from '../agents/installed';
import { PREFERRED_AGENT } from '../agents/profiles';
import type { RouteOptions } from '../routing/route';
import { projectRules } from '../session/constraints/project';
import { imagesFolder } from '../session/layout';
import type { Session } from '../session/session';
import { openCurrent, peekCurrent, readSession } from '../session/store';
import { newTurnId } from '../session/turn-ids';
import { newEventId } from '../telemetry/log/append';
import { logCalls } from '../telemetry/log/calls';
import { imageFormat } from '../text/image-limits';
import { previewContext } from '../turn/carry';
import type { Checkout } from '../turn/checkout';
import { keepImage, readImage } from '../turn/images';
import { decide, sendAsTyped, withAnswer, withMemory } from '../turn/plan';
import { type DecidedTurn, type Image, newTurn, type Turn } from '../turn/turn';
import { messageOf } from '../workspace/errors';
import { indexFiles } from '../workspace/file-index';
import { THIS_PROCESS } from '../workspace/owner';
import { isSwitchedOn } from '../workspace/state-folder';
import { normalizerFor } from './normalizer';
import { askLine, canAsk, EXIT, interruption, printJson, printText, progress, UsageError } from './output';
import { readPrompt } from './prompt';
import { decisionJson, questionText, showDecision, showSession } from './show-decision';
import type { TurnOptions } from './turn-options';
import { checkoutFor, chosenAgent, chosenSession, workingFolder } from './workspace';

export async function turn(words: string[], options: TurnOptions): Promise<void> {
  const checkout = checkoutFor(options, { keepsUnsaved: true });
  const typed = await readPrompt(words, workingFolder(options));
  const signal = interruption();
  const [session, agents] = await Promise.all([sessionFor(checkout, options), findAgents(checkout.env)]);
  const agent = agentToRun(agents, chosenAgent(options));
  const images = await imagesFor(checkout, session, options);
  showSession(session);

  const start = {
    sessionId: session.id,
    id: options.dryRun ? newEventId() : newTurnId(checkout.store),
    source: 'cli',
    owner: THIS_PROCESS,
    wants: { freshThread: options.rollover },
  } as const;
  const informed = await withSurroundings(checkout, newTurn({ ...start, ...typed, images }), session, options);
  const decided = await route(informed, checkout, options, signal).catch((cause: unknown) => {
    const error = signal.aborted ? 'Interrupted before anything was sent.' : messageOf(cause);
    if (options.json) printJson({ status: signal.aborted ? 'interrupted' : 'failed', error });
    throw new Error(error, { cause });
  });
  const { decision } = decided;
  const { forward, answer } = decision;
  const target = {
    agent: agent?.id ?? chosenAgent(options) ?? PREFERRED_AGENT,
    cwd: workingFolder(options),
    memory: options.memory,
  };
  const context = await previewContext(checkout, decided, session, target);
  showDecision({ ...decided, agent: target.agent }, context, options);
  const isQuestion = decision.route === 'clarify';
  if (isQuestion) process.exitCode = EXIT.question;

  const text = isQuestion ? questionText(decision) : (answer ?? [forward, context].filter(Boolean).join('\n\n'));
  if (options.dryRun) logCalls(checkout, { purpose: 'dry-run' }, decided.smallModelCalls);
  if (options.dryRun) return options.json ? printJson(decisionJson(decided, context)) : printText(text);

  const run = await import('./run');
  if (forward === null) return run.endWithoutAgent(checkout, decided, text, options);
  if (agent && (await run.mayStart(agent, checkout, options)))
    return run.runAgent(checkout, decided, agent, options, signal);

  // The text is printed so that it is not lost.
  const error = agent ? 'Nothing was sent.' : missingAgentMessage(chosenAgent(options), checkout.env);
  if (options.json) printJson({ ...decisionJson(decided, context), status: 'failed', error });
  else printText(text);
  throw new Error(error);
}

async function sessionFor(checkout: Checkout, options: TurnOptions): Promise<Session> {
  const { store } = checkout;
  const chosen = chosenSession(checkout, options);
  if (options.dryRun) return chosen ? readSession(store, chosen) : peekCurrent(store);
  const id = chosen ?? (await openCurrent(store));
  await (await import('./run')).finishLeftovers(checkout);
  return readSession(store, id);
}

async function imagesFor({ store }: Checkout, { id }: Session, options: TurnOptions): Promise<Image[]> {
  async function keep(given: string): Promise<Image> {
    const [name, path] = [basename(given), resolve(workingFolder(options), given)];
    const bytes = await readImage(path);
    if (!options.dryRun) return keepImage(join(store.folder, imagesFolder(id)), name, bytes);
    // A dry run stores nothing, but refuses the same files.
    imageFormat(name, bytes);
    return { name, path };
  }
  return Promise.all(options.image.map(keep)).catch((error: unknown) => {
    throw new UsageError(`--image: ${messageOf(error)}`);
  });
}

async function withSurroundings(
  { store, folder, env }: Checkout,
  typed: Turn,
  session: Session,
  options: TurnOptions,
): Promise<Turn> {
  return withMemory(typed, session, {
    autonomous: options.auto || isSwitchedOn(env.PROMPTPILOT_AUTONOMOUS),
    letSlmAnswer: options.letSlmAnswer || isSwitchedOn(env.PROMPTPILOT_LET_SLM_ANSWER),
    project: (await projectRules(store, folder)).applying.map(({ text }) => text),
  });
}

async function route(
  typed: Turn,
  { folder, env }: Checkout,
  options: TurnOptions,
  signal: AbortSignal,
): Promise<DecidedTurn> {
  if (options.passThrough) return sendAsTyped(typed, '--pass-through was given.');
  const [normalizer, files] = await Promise.all([normalizerFor(options), indexFiles(folder, env)]);
  progress(`Normalizer: ${normalizer.name}. ${normalizer.description}`, 'dim');
  const routing = { normalizer, folder, files, env, signal };
  const decided = await decide(typed, routing);
  return decided.decision.route === 'clarify' && canAsk() ? askAtTerminal(decided, routing) : decided;
}

async function askAtTerminal(asked: DecidedTurn, routing: RouteOptions): Promise<DecidedTurn> {
  progress(questionText(asked.decision), 'bold');
  const reply = (await askLine('Type a number or an answer, or press Enter to send the prompt as it is: '))?.trim();
  if (reply === undefined) return asked;
  if (reply === '') return sendAsTyped(asked, 'You chose to send the prompt as it is.');
  const option = /^\d$/.test(reply) ? asked.decision.options[Number(reply) - 1] : undefined;
  return decide(withAnswer(asked, option ?? reply), routing);
}
