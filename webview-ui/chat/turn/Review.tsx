import { type KeyboardEvent, type ReactElement, useId, useState } from 'react';
import type { TurnCard } from '../../../src/extension/chat/cards';
import type { Decision } from '../../../src/routing/decision';
import type { Route } from '../../../src/routing/spec';
import { Button } from '../../common/Button';
import { draft, PROMPT_ID, postAndRefocus } from '../composer/draft';
import { fold, unfold } from '../composer/folded-text';
import { remember, remembered } from '../composer/window-memory';
import { save, saved } from '../host';
import { Picker } from '../parts/Picker';
import { ROUTES } from './wording';

const SEND_LABELS: Record<Route, string> = {
  act: 'Send with brief',
  passthrough: 'Send as typed',
  answer: 'Get an answer',
  clarify: 'Ask me first',
};
const ROUTE_OPTIONS = (Object.keys(ROUTES) as Route[]).map((value) => ({ value, label: ROUTES[value].word }));

/** The brief takes the keyboard from the prompt box, unless the next prompt is being typed there. */
function takeIdleFocus(box: HTMLTextAreaElement | null): void {
  if (document.hasFocus() && document.activeElement?.id === PROMPT_ID && draft.get().text === '') box?.focus();
}

export function Review({ card, decision }: { card: TurnCard; decision: Decision }): ReactElement {
  const [edited] = useState(() => [remembered().review, saved()].find((each) => each?.cardId === card.id)?.brief);
  const [brief, setBrief] = useState(() => fold(edited ?? decision.brief ?? ''));
  const [route, setRoute] = useState(edited === undefined ? decision.route : 'act');
  const briefId = useId();
  const sendsAs = route === 'act' && brief.text.trim() === '' ? 'passthrough' : route;
  // One request never gets a second question.
  const options = ROUTE_OPTIONS.filter(({ value }) => value !== 'clarify' || !card.clarification);

  const approve = (as: Route): void =>
    postAndRefocus({ type: 'approve', cardId: card.id, route: as, brief: unfold(brief) });

  function edit(text: string): void {
    setBrief({ ...brief, text });
    setRoute('act');
    const review = { cardId: card.id, brief: unfold({ ...brief, text }) };
    // The editor's copy outlives the window, but is written late.
    remember({ review });
    save(review);
  }

  function sendOnControlEnter(event: KeyboardEvent): void {
    if (event.key === 'Enter' && (event.ctrlKey || event.metaKey) && !event.nativeEvent.isComposing) approve(route);
  }

  return (
    <div className="review stack">
      <div className="line">
        <label className="grow" htmlFor={briefId}>
          Brief
        </label>
        <Picker label="Route" icon={ROUTES[route].icon} value={route} options={options} onChoose={setRoute} />
      </div>
      <textarea
        id={briefId}
        ref={takeIdleFocus}
        rows={5}
        placeholder="What you write here follows your words."
        value={brief.text}
        onChange={({ target }) => edit(target.value)}
        onKeyDown={sendOnControlEnter}
      />
      <div className="actions">
        <Button kind="primary" title="Ctrl+Enter" onClick={() => approve(route)}>
          {SEND_LABELS[sendsAs]}
        </Button>
        {sendsAs !== 'passthrough' && <Button onClick={() => approve('passthrough')}>{SEND_LABELS.passthrough}</Button>}
        <Button
          kind="quiet"
          onClick={() =>
            postAndRefocus({ type: 'cancel', cardId: card.id, brief: route === 'act' ? unfold(brief) : undefined })
          }
        >
          Cancel
        </Button>
      </div>
    </div>
  );
}
