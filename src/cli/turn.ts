// `prpt <prompt>`: decide, ask if need be, then show the decision or run it.

import { agentToRun, missingAgentMessage } from '../agents/choice';
import { findAgents } from '../agents/installed';
import type { RouteOptions } from '../routing/route';
import type { MemoryMode } from '../session/memory';
import type { Session } from '../session/session';
import { previewContext } from '../turn/open-turn';
import type { Pilot } from '../turn/pilot';
import { answerQuestion, type Plan, planPassthrough, planTurn, sendAsTyped } from '../turn/plan';
import { messageOf } from '../workspace/errors';
import { indexFiles } from '../workspace/file-index';
import { isSwitchedOn } from '../workspace/state-folder';
import { type NormalizerOptions, normalizerFor } from './normalizer';
import { askLine, canAsk, EXIT, interruption, printJson, printText, progress } from './output';
import { readPrompt } from './prompt';
import { decisionJson, questionText, showDecision, showSession } from './show-decision';
import { chosenAgent, pilotFor } from './workspace';

export interface TurnOptions extends NormalizerOptions {
  toolArg: string[];
  memory: MemoryMode;
  dryRun?: boolean;
  showSpec?: boolean;
  passThrough?: boolean;
  letSlmAnswer?: boolean;
  auto?: boolean;
  verify?: boolean;
  verifyCommand?: string;
  verifyRetries: number;
  verifyTimeout: number;
  json?: boolean;
}

export async function turn(words: string[], options: TurnOptions): Promise<void> {
  const pilot = pilotFor(options);
  const prompt = await readPrompt(words);
  const signal = interruption();
  if (!options.dryRun) await (await import('./unfinished')).recordKilledTurns(pilot);
  const [session, agents] = await Promise.all([pilot.store.read(), findAgents(pilot.env)]);
  const agent = agentToRun(agents, chosenAgent(options));
  showSession(session);

  const plan = await decide(prompt, session, pilot, options, signal).catch((cause: unknown) => {
    const error = signal.aborted ? 'Interrupted before anything was sent.' : messageOf(cause);
    if (options.json) printJson({ status: signal.aborted ? 'interrupted' : 'failed', error });
    throw new Error(error, { cause });
  });
  const { route, forward, answer } = plan.decision;
  const context = previewContext(plan, session, agent?.id ?? chosenAgent(options) ?? 'claude', options.memory);
  showDecision(plan, context, options);
  if (route === 'clarify') process.exitCode = EXIT.question;

  const text =
    route === 'clarify' ? questionText(plan.decision) : (answer ?? [forward, context].filter(Boolean).join('\n\n'));
  if (options.dryRun) return options.json ? printJson(decisionJson(plan, context)) : printText(text);

  const run = await import('./run');
  if (forward === null) return run.endWithoutAgent(pilot, plan, text, options);
  if (agent && (await run.mayStart(agent, pilot, options))) return run.runAgent(pilot, plan, agent, options, signal);

  // The text is printed so that it is not lost.
  const error = agent ? 'Nothing was sent.' : missingAgentMessage(chosenAgent(options));
  if (options.json) printJson({ ...decisionJson(plan, context), status: 'failed', error });
  else printText(text);
  throw new Error(error);
}

async function decide(
  prompt: string,
  session: Session,
  pilot: Pilot,
  options: TurnOptions,
  signal: AbortSignal,
): Promise<Plan> {
  const { folder, env } = pilot;
  const typed = {
    source: 'cli' as const,
    prompt,
    autonomous: options.auto || isSwitchedOn(env.PROMPTPILOT_AUTONOMOUS),
    letSlmAnswer: options.letSlmAnswer || isSwitchedOn(env.PROMPTPILOT_LET_SLM_ANSWER),
  };
  if (options.passThrough) return planPassthrough(typed, session, '--pass-through was given.');

  const [normalizer, files] = await Promise.all([normalizerFor(options), indexFiles(folder, env)]);
  progress(`Normalizer: ${normalizer.name}. ${normalizer.description}`, 'dim');
  const routing = { normalizer, folder, files, env, signal };
  const plan = await planTurn(typed, session, routing);
  return plan.decision.route === 'clarify' && canAsk() ? askAtTerminal(plan, routing) : plan;
}

async function askAtTerminal(plan: Plan, routing: RouteOptions): Promise<Plan> {
  progress(questionText(plan.decision), 'bold');
  const reply = (await askLine('Type a number or an answer, or press Enter to send the prompt as it is: '))?.trim();
  if (reply === undefined) return plan;
  if (reply === '') return sendAsTyped(plan, 'You chose to send the prompt as it is.');
  const option = /^\d$/.test(reply) ? plan.decision.options[Number(reply) - 1] : undefined;
  return answerQuestion(plan, option ?? reply, routing);
}
