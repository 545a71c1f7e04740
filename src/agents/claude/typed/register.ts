// The mod for a Claude Code that is started by hand, under the rules at the top of ../mod/register.ts.
import { noteClassicEvent } from '../mod/guard';
import type { On } from './engine';
import { attendIfGuarded, offerIfGuarded, routeTyped, stopIfUnattended } from './route';

declare const LINES: string;

export function register(on: On): void {
  on('classic.SessionStart', (_$, e, next) => {
    noteClassicEvent();
    return next(e);
  });
  on('prompt.submit', async ($, e, next) => {
    await offerIfGuarded($, e, LINES);
    return next(e);
  });
  on('turn.start', ($, e, next) => {
    if (e.agentId === undefined) attendIfGuarded($, next.signal);
    return next(e);
  });
  on('classic.UserPromptSubmit', ($, e, next) => routeTyped($, e, next, LINES));
  on('turn.complete', (_$, e, next) => {
    if (e.agentId === undefined) stopIfUnattended();
    return next(e);
  });
}
