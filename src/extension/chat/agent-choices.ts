// The model and the mode that the user picks beside the agent. A later change in the agent's terminal replaces a pick.

import type { Memento } from 'vscode';
import type { Lists, Offers } from '../../agents/activity';
import { DRIVERS } from '../../agents/drivers';
import { type AgentId, AgentMode, type InstalledAgent } from '../../agents/turn';
import type { Dispatcher } from '../../turn/queue/dispatcher';
import { messageOf } from '../../workspace/errors';
import { type AgentOffers, Picked } from './box/messages';

/** A session's open agent. */
export interface Live {
  agent: AgentId;
  sessionId: string;
  offers: Offers;
}

export class AgentChoices {
  private readonly lists = new Map<AgentId, Lists>();
  private readonly problems = new Map<AgentId, string>();
  private readonly asking = new Set<AgentId>();
  private readonly lastSeen = new Map<string, Offers>();
  /** What the latest prompt asked for, until the agent shows it. */
  private readonly underway = new Map<AgentId, Picked>();

  constructor(
    private readonly state: Pick<Memento, 'get' | 'update'>,
    private readonly keyOf: (name: string) => string,
  ) {}

  pick(agent: AgentId, change: Picked): void {
    void this.state.update(this.keyOf(`picked.${agent}`), { ...this.picked(agent), ...change });
  }

  /** Otherwise the prompt after an approved plan would go back to planning. */
  leavePlanMode(agent: AgentId, mode: AgentMode): void {
    if (this.picked(agent).mode === 'plan') this.pick(agent, { mode });
  }

  /** What the pickers show, which goes with a prompt that is sent now. */
  shown(agent: AgentId, live: Live | null): { model?: string; mode?: AgentMode } {
    const { model, mode } = this.offers(agent, live);
    return { ...(model && { model }), ...(mode && { mode }) };
  }

  /** So that a change which a prompt of ours causes is not taken for the user's pick in the terminal. */
  noteAsked(agent: AgentId, { model, mode }: Picked, live: Live | null): void {
    const now = this.follow(agent, live);
    this.underway.set(agent, { model: model === now?.model ? null : model, mode: mode === now?.mode ? null : mode });
  }

  offers(agent: AgentId, live: Live | null): AgentOffers {
    const now = this.follow(agent, live);
    const { model, mode } = this.picked(agent);
    const lists = this.lists.get(agent);
    return {
      agent,
      models: lists?.models ?? [],
      commands: lists?.commands ?? [],
      modes: now?.modes ?? AgentMode.options,
      model: model ?? now?.model ?? null,
      mode: mode ?? now?.mode ?? null,
      isListed: lists !== undefined,
      isLive: now !== null,
      problem: lists ? null : (this.problems.get(agent) ?? null),
    };
  }

  async list(agent: InstalledAgent, cwd: string): Promise<void> {
    if (this.lists.has(agent.id) || this.asking.has(agent.id)) return;
    this.asking.add(agent.id);
    try {
      const lists = await DRIVERS[agent.id].askOffers(agent, cwd, process.env);
      if (!this.lists.has(agent.id)) this.lists.set(agent.id, lists);
    } catch (error) {
      this.problems.set(agent.id, `${agent.name} did not list its models and commands: ${messageOf(error)}`);
    } finally {
      this.asking.delete(agent.id);
    }
  }

  private picked(agent: AgentId): Picked {
    return Picked.catch({}).parse(this.state.get(this.keyOf(`picked.${agent}`)));
  }

  /** Only a pick follows the terminal: what the user never picked here is not forced on a later launch. */
  private follow(agent: AgentId, live: Live | null): Offers | null {
    if (live?.agent !== agent) return null;
    const { offers } = live;
    const key = `${live.sessionId} ${agent}`;
    const before = this.lastSeen.get(key);
    this.lastSeen.set(key, offers);
    const named = this.lists.get(agent)?.models ?? [];
    const models = offers.models.map((model) => named.find(({ id }) => id === model.id) ?? model);
    this.lists.set(agent, { models, commands: offers.commands });
    const asked = this.underway.get(agent) ?? {};
    for (const field of ['model', 'mode'] as const) {
      const value = offers[field];
      // A restarted agent shows nothing for a moment, and then what it was asked for.
      const isOurDoing = asked[field] && (value === null || value === asked[field]);
      if (value === asked[field]) asked[field] = null;
      const hasChanged = before && before[field] !== value && !isOurDoing;
      if (hasChanged && this.picked(agent)[field]) this.pick(agent, { [field]: value });
    }
    return offers;
  }
}

export function liveOf({ sessionId, agent: { terminal } }: Dispatcher): Live | null {
  const [agent, offers] = [terminal?.live()?.agent, terminal?.offers()];
  return agent && offers ? { agent, offers, sessionId } : null;
}
