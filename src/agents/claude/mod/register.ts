// The mod: Claude Code runs this inside itself, without Node. It first reads the source, and loads it only if each
// event is hooked once, by a literal name, and `$` is only called as `$.noun.verb(…)` or passed to a top-level function.
import { MESSAGE_COMMAND } from '../channel/letters';
import { attendIfGuarded, offerIfGuarded, routeTyped } from '../typed/route';
import { callOf, followReply, noteRetry, showingCall } from './activity';
import type { On } from './engine';
import { isGuarded, noteClassicEvent } from './guard';
import { serve } from './inbox';
import { launch } from './launch';
import { isOwnRequest, modeNow } from './mode';
import { expireOffers, publishLimits } from './offers';
import { hookAlongside, promptHookEnded } from './prompt-hook';
import { askOutside, closeUnplaced, noteCall, noteDecided } from './requests';
import { beginTurn, endTurn, noteBackgroundTask } from './running-turn';
import { carriedText, claimTurn, noteAsking, notePrompt, oweReminders, pendingText } from './start-turn';
import { change, publishState, state } from './state';

export function register(on: On): void {
  on('session.start', async ($, e, next) => {
    change({ mode: await modeNow($) });
    await publishState($);
    serve($).catch(() => {});
    return next(e);
  });
  on('classic.SessionStart', (_$, e, next) => {
    noteClassicEvent();
    if (e.source !== 'startup') oweReminders();
    return next(e);
  });
  on('session.state', (_$, e, next) => {
    if (e.status === 'idle') expireOffers();
    change({ status: e.status, ...(e.status !== 'waiting' && { asking: null }) });
    return next(e);
  });
  on('state.set', { plugin: 'engine', key: 'mode' }, (_$, e, next) => {
    if (e.value === state.mode) return next(e);
    change({ mode: e.value });
    oweReminders();
    return next(e);
  });

  on('prompt.submit', async ($, e, next) => {
    notePrompt(e);
    await offerIfGuarded($, e, launch.lines);
    return next(e);
  });
  on('skill.prompt', (_$, e, next) => {
    const text = e.skill === MESSAGE_COMMAND ? carriedText() : null;
    return text === null ? next(e) : { text };
  });
  on('classic.UserPromptSubmit', async ($, e, next) => {
    noteClassicEvent();
    change({ mode: e.permission_mode });
    noteAsking();
    await promptHookEnded();
    const text = pendingText();
    const isOurs = text !== null && [text, `/${MESSAGE_COMMAND}`].includes(e.prompt);
    return isOurs ? hookAlongside($, e, next, text) : routeTyped($, e, next, launch.lines);
  });

  on('turn.start', async ($, e, next) => {
    if (e.agentId !== undefined) return next(e);
    if (isGuarded()) noteAsking();
    attendIfGuarded($, next.signal);
    beginTurn(e.turnId);
    await claimTurn($, e.text);
    return next(e);
  });
  on('turn.step', async function* ($, e, next) {
    const step = next(e);
    const show = followReply(e.agentId === undefined);
    for await (const chunk of step) {
      await promptHookEnded();
      show(chunk);
      yield chunk;
    }
    await promptHookEnded();
    const result = await step.result;
    if (e.agentId === undefined) await publishLimits($).catch(() => {});
    return result;
  });
  on('session.append', { door: 'notice' }, async ($, e, next) => {
    if (e.message.name === 'api_error') await noteRetry($);
    return next(e);
  });
  on('tool.call', async (_$, e, next) => {
    if (e.tool === 'TaskStop') return next(e);
    noteCall(e);
    const answer = await showingCall(e, next).finally(() => noteDecided(e.tool_use_id));
    if (answer.result?.backgroundTaskId) noteBackgroundTask(answer.result.backgroundTaskId);
    return answer;
  });
  on('tool.run', (_$, e, next) => {
    noteDecided(e.tool_use_id);
    return next(e);
  });
  on('classic.PermissionRequest', ($, e, next) => {
    if (isOwnRequest(e.tool_name, e.agent_id)) return { decision: { behavior: 'allow' as const, updatedInput: {} } };
    change({ asking: callOf(e.tool_name, e.tool_input ?? {}) });
    return askOutside($, e, next);
  });
  on('turn.complete', (_$, e, next) => {
    endTurn(e.turnId);
    closeUnplaced();
    return next(e);
  });
}
