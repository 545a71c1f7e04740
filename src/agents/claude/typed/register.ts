// The mod for a Claude Code that is started by hand, under the rules at the top of ../mod/register.ts.
import type { On } from './engine';
import { routeTyped, stopIfUnattended } from './route';

declare const LINES: string;

export function register(on: On): void {
  on('classic.UserPromptSubmit', ($, e, next) => routeTyped($, e, next, LINES));
  on('turn.complete', (_$, e, next) => {
    if (e.agentId === undefined) stopIfUnattended();
    return next(e);
  });
}
