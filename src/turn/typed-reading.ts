// Has the small model read a prompt that was typed in the agent. The prompt itself is never touched.
import { inOrderOfPreference } from '../agents/choice';
import type { RunningAgent } from '../agents/driver';
import { DRIVERS } from '../agents/drivers';
import { findAgents } from '../agents/installed';
import { OTHER_LOGIN } from '../agents/login';
import { runFiles } from '../agents/terminal/run-folder';
import type { Offer } from '../agents/typed/letters';
import { type Line, openLine } from '../agents/typed/line';
import { findKeys } from '../models/keys';
import { withLateReading } from '../routing/alongside';
import { testsNamedIn } from '../routing/brief';
import { type Decision, NormalizerName } from '../routing/decision';
import { chooseNormalizer, throughLiveAgent } from '../routing/normalizer';
import { routePrompt } from '../routing/route';
import { typedText } from '../routing/typed';
import { leaveFindings } from '../session/reading';
import { oneLine } from '../text/clip';
import { indexFiles } from '../workspace/file-index';
import { maskStored } from '../workspace/known-secrets';
import type { Checkout } from './checkout';
import { addLateReading } from './late-reading';
import { endThreadTurns } from './life/recovery';
import { launchIn } from './life/which-turn';
import { requestOf } from './plan';
import { type BegunTurn, hasBegun, isRunning, type Turn, type TurnRef } from './turn';
import { readTurn, updateTurn } from './turn-store';

const QUOTED_LENGTH = 120;
const NEVER = new AbortController().signal;

type Read = (turn: Turn, mayAsk: boolean) => Promise<Decision>;

export async function readTypedPrompt(checkout: Checkout, ref: TurnRef, offer: Offer | null): Promise<void> {
  const turn = readTurn(checkout.store, ref);
  const line = offer && openLine(offer, turn?.run?.agentProcess ?? null, checkout.env);
  try {
    if (turn && hasBegun(turn)) await route(checkout, turn, line, await readerFor(checkout, turn, line));
  } finally {
    await line?.close();
  }
}

async function route(checkout: Checkout, turn: BegunTurn, line: Line | null, read: Read): Promise<void> {
  const first = await read(turn, line?.holdsPrompt ?? false);
  if (!line?.holdsPrompt) return record(checkout, turn, first, false);
  const { question, options } = first;
  const context = maskStored(checkout.stateFolder, markedBrief(turn, first));
  const answer = await line.send(
    question ? { kind: 'question', question, options } : { kind: 'release', context },
    NEVER,
  );
  if (line.wasTakenBack()) {
    // No hook tells of Esc. The call is only counted, since the user has withdrawn what it read.
    await addLateReading(checkout, turn, { ...turn.decision, smallModel: first.smallModel });
    return endThreadTurns(checkout, turn.run.threadId ?? '', { except: ({ id }) => id !== turn.id });
  }
  if (!question || answer === null) return record(checkout, turn, first, answer !== null);
  // The prompt has gone with the answer, so the second reading is one alongside.
  const answered = { ...turn, clarification: { question, answer } };
  await updateTurn(checkout.store, turn, ({ smallModelCalls }) => ({
    clarification: answered.clarification,
    smallModelCalls: [...smallModelCalls, ...(first.smallModel ? [first.smallModel] : [])],
  }));
  await record(checkout, answered, await read(answered, false), false);
}

/** With a login it asks the agent that has the prompt, and starts a process only where that cannot be reached. */
async function readerFor(checkout: Checkout, { agent }: BegunTurn, line: Line | null): Promise<Read> {
  const { folder, store, settings, env } = checkout;
  const [agents, files] = await Promise.all([findAgents(env), indexFiles(folder, env)]);
  const logins = line ? { [agent]: OTHER_LOGIN } : {};
  const chosen = await chooseNormalizer(
    { ...settings, name: NormalizerName.parse(settings.normalizer) },
    { keys: findKeys({ env }), env, agents: inOrderOfPreference(agents, agent), logins },
  );
  const launch = launchIn(checkout);
  const terminal = launch && readTurn(store, launch)?.run?.terminal;
  const channel = terminal?.agent === agent ? runFiles(terminal.parent, terminal.start.id).channel : null;
  const running: RunningAgent = { line, channel, env };

  return async (turn, mayAsk) => {
    let isByAgent = false;
    const normalizer = throughLiveAgent(chosen, {
      async complete(asked, model, request) {
        const reply = asked === agent ? await DRIVERS[agent].smallModel.askRunning(running, model, request) : null;
        isByAgent = reply !== null;
        return reply;
      },
    });
    const request = { ...requestOf(turn), autonomous: !mayAsk, letSlmAnswer: false };
    const decision = await routePrompt(request, { normalizer, folder, files, env, signal: NEVER });
    const { smallModel } = decision;
    return smallModel && isByAgent ? { ...decision, smallModel: { ...smallModel, isByAgent } } : decision;
  };
}

function markedBrief(turn: Turn, { brief, forward }: Decision): string | null {
  return (brief && forward?.slice(typedText(requestOf(turn)).length).trim()) || null;
}

async function record(checkout: Checkout, turn: BegunTurn, reading: Decision, hasBriefGone: boolean): Promise<void> {
  const { stateFolder, store } = checkout;
  const { brief, failure, smallModel, spec } = reading;
  if (!smallModel && !failure && !turn.clarification) return;

  const rules = spec.constraints.filter((quote) => smallModel && !turn.decision.spec.constraints.includes(quote));
  const found = rules.length > 0 ? `The small model found a rule: ${oneLine(rules.join(' · '), QUOTED_LENGTH)}` : null;
  const line = failure ? `The small model did not read this prompt. ${failure}` : found;
  const note = hasBriefGone ? `A brief went with the prompt: ${brief}` : `A brief for the agent's next step: ${brief}`;
  const stored = await updateTurn(store, turn, (latest) =>
    brief && (hasBriefGone || isRunning(latest)) ? { notes: [...latest.notes, note] } : {},
  );
  if (stored && isRunning(stored)) {
    const findings = { brief: hasBriefGone ? null : markedBrief(turn, reading), line: line && `PromptPilot: ${line}` };
    leaveFindings({ ...turn, stateFolder }, maskStored(stateFolder, findings));
  }
  const namedTests = testsNamedIn(reading);
  // A question that got no answer has let the prompt go as it is.
  const route = reading.route === 'clarify' ? 'passthrough' : reading.route;
  await addLateReading(checkout, turn, { ...withLateReading(turn.decision, reading), route, failure, namedTests });
}
