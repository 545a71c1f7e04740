import { estimateTokens } from '../agents/tokens';
import type { Decision } from '../routing/decision';
import { standingIn } from '../session/constraints/standing';
import { carriedTurns, pauseAdvice } from '../session/memory';
import type { Session } from '../session/session';
import { joined } from '../text/lists';
import { count, plural, signed } from '../text/numbers';
import { promptTokens } from '../turn/plan';
import type { DecidedTurn } from '../turn/turn';
import { progress, warn } from './output';

export function showSession(session: Session): void {
  const { handoff } = session;
  const constraints = standingIn(session);
  const standing = constraints.length > 0 && plural(constraints.length, 'standing constraint');
  progress(
    `Memory: ${joined(`${plural(carriedTurns(session).length, 'turn')} carried`, standing, handoff && 'a handoff')}`,
    'dim',
  );
  const advice = pauseAdvice(session, Date.now());
  if (advice) warn(`${advice} (prpt new-session)`);
}

export function showDecision(turn: DecidedTurn, context: string | null, { showSpec }: { showSpec?: boolean }): void {
  const { route, reason, failure, corrections, spec, forward, brief } = turn.decision;
  progress(`Route: ${route}. ${reason}`, failure ? 'yellow' : 'cyan');
  for (const correction of corrections) warn(`Guard: ${correction}`);
  if (brief !== null) progress(`Brief: ${brief}`, 'dim');
  if (forward !== null) {
    const { typed, forwarded } = promptTokens(turn);
    const prompt = `~${count(typed)} typed, ~${count(forwarded)} forwarded (${signed(forwarded - typed)})`;
    progress(`Tokens: ${joined(prompt, context && `~${count(estimateTokens(context))} of memory`)}`, 'dim');
  }
  if (showSpec) progress(JSON.stringify(spec, null, 2));
}

export function questionText({ question, options }: Decision): string {
  return [question, ...options.map((option, index) => `  ${index + 1}. ${option}`)].join('\n');
}

export function decisionJson({ decision }: DecidedTurn, context: string | null): Decision & { context: string | null } {
  return { ...decision, context };
}
