// Claude Code runs this source inside itself, without Node, and reads it for the calls that it makes on `$`.
// So it is kept as text: a bundler would rewrite it.
import { ASIDE_VARIABLE } from '../hooks/config';

export const PLUGIN_NAME = 'promptpilot';
/** A submitted prompt's mentions attach nothing, whereas a command's do. This one's text is the user's message. */
export const MESSAGE_COMMAND = `${PLUGIN_NAME}:message`;

/** Takes letters from `<mailbox>/inbox`, and keeps `state.json`, `offers.json` and `limits.json` up to date. See mailbox.ts. */
export function modSource(mailbox: string, promptHook: string | null): string {
  const constants = Object.entries({ MAILBOX: mailbox, MESSAGE_COMMAND, PROMPT_HOOK: promptHook });
  return constants.map(([name, value]) => `const ${name} = ${JSON.stringify(value)};\n`).join('') + BODY;
}

const BODY = String.raw`
const TICK_MS = 25;
const REST_MS = 2000;
const REST_WITHOUT_BELL_MS = 100;
// It ends when its input closes, however Claude Code ends.
const FOLLOW_BELL = 'tail -c +1 -f "$0" & trap "kill $!" EXIT HUP TERM; read -r _';
const TICKS_WITHOUT_TURN = 80;
const NO_TURN = { text: '', calls: {}, asking: null, retries: 0, limit: null };
const state = { status: 'idle', mode: null, receipts: {}, ...NO_TURN };
let isChanged = true;
let areOffersStale = true;
let restMs = REST_MS;
let isDue = true;
let wake = () => {};
let turnId = null;
let pending = null;
let isOthersPrompt = false;
let steered = [];
let stopping = null;
let stopped = null;
let tasks = [];
let promptHook = null;

function nudge() {
  isDue = true;
  wake();
}

function change(facts) {
  Object.assign(state, facts);
  isChanged = true;
  nudge();
}

function acknowledge(letter, receipt) {
  if (pending === letter) pending = null;
  const latest = Object.entries(state.receipts).slice(-20);
  change({ receipts: { ...Object.fromEntries(latest), [letter.id]: receipt } });
}

async function publish($, name, value) {
  await $.fs.write(MAILBOX + '/draft-' + name, JSON.stringify(value));
  await $.fs.rename(MAILBOX + '/draft-' + name, MAILBOX + '/' + name);
}

async function publishOffers($) {
  const models = (await $.config.list()).find((row) => row.key === 'model')?.options ?? [];
  const commands = (await $.command.list()).filter(({ name }) => name !== MESSAGE_COMMAND && name[0] !== '_');
  await publish($, 'offers.json', { models, model: await $.session.model(), commands });
}

// Not left to the next tick, which may come after the turn has been read.
async function publishLimits($) {
  const { rateLimits } = await $.session.usage();
  if (rateLimits.length > 0) await publish($, 'limits.json', rateLimits);
}

async function start($, letter) {
  pending = letter;
  if (letter.isFresh) await $.command.run({ command: 'clear' });
  const { text, command } = letter;
  if (command) letter.result = await $.command.run(command);
  else if (letter.hasMentions) letter.result = await $.command.run({ command: MESSAGE_COMMAND });
  else letter.result = await $.prompt.submit({ text, asUser: true });
  if (letter.result.drop !== undefined) await acknowledgeStart(letter, { dropped: letter.result.drop });
}

// The sender may end the turn once it has the receipt, and a hook that came later would open it again.
async function acknowledgeStart(letter, receipt) {
  if (pending === letter) pending = null;
  await promptHook;
  acknowledge(letter, receipt);
}

// Our hook has nothing to add to a prompt of ours. It runs while the model is asked, and the reply waits for it.
async function hookAlongside($, e, next) {
  const options = { env: await $.process.hookEnv(), stdin: JSON.stringify(e) };
  await $.env.set('${ASIDE_VARIABLE}', 'aside:' + e.session_id);
  try {
    return await next(e);
  } finally {
    await $.env.set('${ASIDE_VARIABLE}', undefined);
    promptHook = $.process.run(['/bin/sh', '-c', PROMPT_HOOK], options).catch(() => {});
  }
}

async function steer($, letter) {
  steered = [...steered.slice(-20), letter.text.trim()];
  const { drop } = turnId ? await $.prompt.submit({ text: letter.text, asUser: true, wait: false }) : { drop: '' };
  acknowledge(letter, drop === undefined ? { done: '' } : { dropped: drop });
}

async function stop($, letter) {
  const hasHelpers = (await $.agent.list()).some(({ taskStatus }) => taskStatus === 'running');
  if (hasHelpers || !turnId) return acknowledge(letter, { dropped: '' });
  stopping = letter;
  await $.turn.abort({ turnId });
}

// An aborted command goes on in the background, and cannot be stopped before its turn is over.
async function finishStop($, letter, started) {
  for (const task_id of started) await $.tool.call({ tool: 'TaskStop', task_id });
  acknowledge(letter, { done: '' });
}

// A command can be over without a turn, or show a menu until the user closes it.
async function checkPending($) {
  const letter = pending;
  const { status, waitingFor } = (await $.session.info()).state;
  if (letter !== pending) return;
  letter.idleTicks = status === 'idle' && letter.result ? (letter.idleTicks ?? 0) + 1 : 0;
  if (letter.command && waitingFor === 'dialog open') acknowledge(letter, { done: 'It is open in the terminal.' });
  else if (letter.command && letter.idleTicks > 2) {
    acknowledge(letter, { done: letter.result.text ?? letter.result.context?.join('\n') ?? '' });
  } else if (letter.idleTicks > TICKS_WITHOUT_TURN) acknowledge(letter, { dropped: '' });
}

// Looking into the inbox at every tick would cost an idle agent several percent of a core.
async function listenToBell($) {
  const { token } = await $.process.open({ argv: ['/bin/sh', '-c', FOLLOW_BELL, MAILBOX + '/bell'] });
  while ((await $.process.read({ token })).stream === 'stdout') nudge();
}

async function serve($) {
  for (;;) {
    isDue = false;
    await tick($).catch(nudge);
    const rest = $.clock.sleep(isDue || pending ? TICK_MS : restMs);
    await (isDue ? rest : Promise.race([rest, new Promise((resolve) => (wake = resolve))]));
  }
}

async function tick($) {
  for (const { name } of await $.fs.list(MAILBOX + '/inbox')) {
    isDue = true;
    const kind = /\.(start|steer|stop)$/.exec(name)?.[1];
    if (!kind || (kind === 'start' && (pending || (await $.session.info()).state.status !== 'idle'))) continue;
    // The sender withdraws a letter by deleting it, so only one of us can have it.
    await $.fs.rename(MAILBOX + '/inbox/' + name, MAILBOX + '/taken');
    const letter = JSON.parse(await $.fs.read(MAILBOX + '/taken'));
    const work = kind === 'start' ? start($, letter) : kind === 'steer' ? steer($, letter) : stop($, letter);
    work.catch((error) => acknowledge(letter, { failed: String(error) }));
    await $.fs.remove(MAILBOX + '/taken');
  }
  if (stopped) {
    const { letter, tasks } = stopped;
    stopped = null;
    finishStop($, letter, tasks).catch((error) => acknowledge(letter, { failed: String(error) }));
  }
  if (pending) await checkPending($);
  if (areOffersStale) {
    areOffersStale = false;
    publishOffers($).catch(() => {});
  }
  if (isChanged) {
    isChanged = false;
    await publish($, 'state.json', state);
  }
}

function callOf(name, { command, file_path, pattern, url, description }) {
  return { name, input: { command, file_path, pattern, url, description } };
}

export function register(on) {
  on('session.start', async ($, e, next) => {
    await publish($, 'state.json', state);
    const poll = () => (restMs = REST_WITHOUT_BELL_MS);
    listenToBell($).then(poll, poll);
    serve($).catch(() => {});
    return next(e);
  });
  on('session.state', ($, e, next) => {
    areOffersStale ||= e.status === 'idle';
    change({ status: e.status, ...(e.status !== 'waiting' && { asking: null }) });
    return next(e);
  });
  on('prompt.submit', ($, e, next) => {
    isOthersPrompt = e.origin.kind !== 'plugin' && !e.turnId;
    return next(e);
  });
  on('skill.prompt', ($, e, next) => (e.skill === MESSAGE_COMMAND && pending ? { text: pending.text } : next(e)));
  on('turn.start', async ($, e, next) => {
    if (e.agentId !== undefined) return next(e);
    [turnId, tasks] = [e.turnId, []];
    // Steering that comes after a turn's last request starts a turn of its own.
    const isSteering = steered.includes(e.text?.trim()) && e.text.trim() !== pending?.text.trim();
    const letter = isOthersPrompt || isSteering ? null : pending;
    isOthersPrompt = false;
    change(NO_TURN);
    if (letter) acknowledgeStart(letter, { promptId: (await $.session.info()).promptId });
    return next(e);
  });
  on('turn.complete', ($, e, next) => {
    if (e.turnId === turnId) {
      if (stopping) stopped = { letter: stopping, tasks };
      [turnId, stopping] = [null, null];
      change(NO_TURN);
    }
    return next(e);
  });
  on('turn.step', async function* ($, e, next) {
    const step = next(e);
    let text = '';
    for await (const chunk of step) {
      await promptHook;
      if (state.retries > 0 && chunk.kind !== 'engine') change({ retries: 0, limit: null });
      if (chunk.kind === 'text' && e.agentId === undefined) change({ text: (text = (text + chunk.text).slice(-8000)) });
      yield chunk;
    }
    await promptHook;
    const result = await step.result;
    if (e.agentId === undefined) await publishLimits($).catch(() => {});
    return result;
  });
  on('tool.call', async ($, e, next) => {
    if (e.tool === 'TaskStop') return next(e);
    change({ calls: { ...state.calls, [e.tool_use_id]: callOf(e.tool, e) } });
    try {
      const answer = await next(e);
      if (answer.result?.backgroundTaskId) tasks.push(answer.result.backgroundTaskId);
      return answer;
    } finally {
      const { [e.tool_use_id]: _, ...calls } = state.calls;
      change({ calls });
    }
  });
  on('classic.PermissionRequest', ($, e, next) => {
    change({ asking: callOf(e.tool_name, e.tool_input ?? {}) });
    return next(e);
  });
  on('classic.UserPromptSubmit', async ($, e, next) => {
    change({ mode: e.permission_mode });
    await promptHook;
    return PROMPT_HOOK && e.prompt === pending?.text ? hookAlongside($, e, next) : next(e);
  });
  on('telemetry.log', { to: 'collector' }, ($, e, next) => {
    if (e.event === 'permission_mode_changed') change({ mode: e.attributes.to_mode });
    return next(e);
  });
  on('session.append', { door: 'notice' }, async ($, e, next) => {
    if (e.message.name !== 'api_error') return next(e);
    const limit = (await $.session.usage()).rateLimits.find(({ percentUsed }) => percentUsed >= 100);
    change({ retries: state.retries + 1, limit: limit ?? null });
    return next(e);
  });
}
`;
