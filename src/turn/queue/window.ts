// What the queue needs from the window that it runs in. The editor gives the real thing, and tests a fake.
import type { Activity } from '../../agents/activity';
import type { AgentTerminal } from '../../agents/terminal/agent-terminal';
import type { TerminalHandle } from '../../agents/terminal/handle';
import type { RunListeners } from '../../agents/terminal/run';
import type { AgentRequest } from '../../agents/turn';
import type { Decision } from '../../routing/decision';
import type { Store } from '../../session/store';
import type { Checkout } from '../checkout';
import type { Runner } from '../life/run';
import type { DecidedTurn, Turn } from '../turn';

export interface Routing {
  /** The agent has a thread open that the prompt may continue, and nobody wants to review it first. */
  mayGoAtOnce: boolean;
  /** Resolves when the user stops waiting for the small model. */
  hurry: Promise<void>;
  /** The session's agent, which can ask the small model without a new process. */
  terminal?: AgentTerminal;
  signal: AbortSignal;
}

export interface Routed {
  turn: DecidedTurn;
  /** The small model's reading, for a prompt that goes without it. */
  later?: Promise<Decision>;
}

export interface Window {
  /** Names this window as the owner of a turn. */
  owner: string;
  store: Store;
  /** Where a session's agent works. Throws the reason when nothing may run here. */
  checkoutOf(sessionId: string, turn?: Turn): Checkout;
  cwdOf(sessionId: string): string;
  mayRun(): boolean;

  reviewsBeforeSend(): boolean;
  /** The agent, model and mode that the pickers show now, or the model and mode that they have for `wants.agent`. */
  picked(sessionId: string, wants: Turn['wants']): Promise<Turn['wants']>;
  route(turn: Turn, routing: Routing): Promise<Routed>;

  openTerminal(sessionId: string, listeners: RunListeners): AgentTerminal;
  hasTerminalOf(handle: TerminalHandle): Promise<boolean>;
  /** Throws the reason if the turn's agent cannot be run. */
  runnerFor(turn: Turn, signal: AbortSignal): Promise<Omit<Runner, 'launch'>>;
  /** Asked before a restart that would end these background tasks. */
  mayRestart(tasks: string[]): Promise<boolean>;

  onLaunched(turn: Turn, request: AgentRequest, handle: TerminalHandle): void;
  onActivity(turnId: string, activity: Activity | null): void;
  onAgentState(): void;
  /** A turn has ended, or needs the user. */
  onNews(turn: Turn): void;
  /** Shows why a turn could not go on, with the next step, and gives the words for its card. Null takes that away. */
  onObstacle(turnId: string, error: unknown | null): string | null;
  /** A fault that harms no turn. */
  onError(error: unknown): void;
}
