// What the agent asks of the user. It never takes the keyboard, which may be in the middle of a prompt.
import { type KeyboardEvent, type MouseEvent, type ReactElement, useEffect, useState } from 'react';
import type { Answer, UserRequest } from '../../../src/agents/requests';
import type { TurnCard } from '../../../src/extension/chat/cards';
import { focusPrompt, postAndRefocus } from '../composer/draft';
import { ToTerminal } from '../turn/Activity';
import { Approval } from './Approval';
import { Plan } from './Plan';
import { Questions } from './Questions';

/** A click that was meant for the request before this one must not answer it. */
const UNREAD_MS = 400;

export function Request({ card, request }: { card: TurnCard; request: UserRequest }): ReactElement {
  const [isNew, setNew] = useState(true);
  useEffect(() => {
    const timer = window.setTimeout(() => setNew(false), UNREAD_MS);
    return () => window.clearTimeout(timer);
  }, []);
  const { id: requestId } = request;
  const onAnswer =
    requestId === null
      ? null
      : (answer: Answer) => postAndRefocus({ type: 'decide', cardId: card.id, requestId, answer });

  return (
    <section
      className="request"
      aria-label="The agent's request"
      tabIndex={-1}
      onKeyDown={handleKey}
      onClickCapture={ignoreSecondClick}
    >
      <fieldset className="stack" disabled={isNew && requestId !== null}>
        {request.kind === 'approval' && <Approval approval={request} onAnswer={onAnswer} />}
        {request.kind === 'question' && <Questions questions={request.questions} onAnswer={onAnswer} />}
        {request.kind === 'plan' && <Plan card={card} plan={request} onAnswer={onAnswer} />}
        {requestId === null && <ToTerminal card={card} />}
      </fieldset>
    </section>
  );
}

function ignoreSecondClick(event: MouseEvent): void {
  if (event.detail > 1) event.stopPropagation();
}

/** Inside a request a number presses the button that shows it, and Esc goes back to the prompt box. */
function handleKey(event: KeyboardEvent<HTMLElement>): void {
  if (event.nativeEvent.isComposing || event.ctrlKey || event.metaKey || event.altKey) return;
  const target = event.target as Element;
  const isNumber = /^[1-9]$/.test(event.key) && !target.matches('textarea, input');
  if (!isNumber && event.key !== 'Escape') return;
  event.preventDefault();
  if (!isNumber) focusPrompt();
  else if (!event.repeat) {
    const scope = target.closest('.question') ?? event.currentTarget;
    scope.querySelector<HTMLElement>(`[aria-keyshortcuts="${event.key}"]`)?.click();
  }
}

/** False if there is none. */
export function focusRequest(): boolean {
  const request = document.querySelector<HTMLElement>('.request');
  request?.focus();
  return request !== null;
}
