import type { ReactElement } from 'react';
import type { AgentMode } from '../../../src/agents/turn';
import type { AgentOffers, Picked } from '../../../src/extension/chat/box/messages';
import type { ChatStatus } from '../../../src/extension/chat/protocol';
import { post } from '../host';
import { Picker } from '../parts/Picker';
import { ask } from './box';

const MODES: Record<AgentMode, string> = { plan: 'Plan', ask: 'Ask', 'accept-edits': 'Accept edits' };

/** Asking starts the agent's program, so it waits until the user shows an interest. */
export function listOffers(offers: AgentOffers | null | undefined): void {
  if (offers && !offers.isListed) ask({ kind: 'listOffers', agent: offers.agent });
}

export function Pickers({ status: { agent, offers } }: { status: ChatStatus }): ReactElement {
  return (
    <fieldset
      className="pickers"
      aria-label="Who gets the prompt"
      onPointerEnter={() => listOffers(offers)}
      onFocus={() => listOffers(offers)}
    >
      <Picker
        label="Agent"
        value={agent.choice}
        options={agent.options}
        onChoose={(choice) => post({ type: 'chooseAgent', agent: choice })}
      />
      {offers && <ModelAndMode offers={offers} />}
    </fieldset>
  );
}

function ModelAndMode({ offers }: { offers: AgentOffers }): ReactElement {
  const { agent, models, modes, model, mode, isListed, isLive, problem } = offers;
  const pick = (picked: Picked): void => ask({ kind: 'pick', agent, picked });
  const unlisted = model !== null && !models.some(({ id }) => id === model) ? [{ id: model, label: model }] : [];
  // An open agent keeps what it was last set to.
  const wayBack = (chosen: string | null) =>
    chosen && !isLive ? [{ value: '' as const, label: "The agent's own setting" }] : [];
  return (
    <>
      <Picker
        label="Model"
        value={model ?? ''}
        options={[...[...unlisted, ...models].map(({ id, label }) => ({ value: id, label })), ...wayBack(model)]}
        note={isListed ? undefined : (problem ?? 'Asking the agent…')}
        onChoose={(chosen) => pick({ model: chosen || null })}
      />
      <Picker<AgentMode | ''>
        label="Mode"
        value={mode ?? ''}
        options={[...modes.map((value) => ({ value, label: MODES[value] })), ...wayBack(mode)]}
        onChoose={(chosen) => pick({ mode: chosen || null })}
      />
    </>
  );
}
