import type { ComponentProps, KeyboardEvent, ReactElement } from 'react';
import type { Answer } from '../../../src/agents/requests';
import { Button } from '../../common/Button';
import { isEnter } from '../composer/keys';

/** Null where the request can be answered only in the terminal. */
export type OnAnswer = ((answer: Answer) => void) | null;

export function Numbered({
  number,
  children,
  ...rest
}: ComponentProps<typeof Button> & { number: number }): ReactElement {
  return (
    <Button aria-keyshortcuts={`${number}`} {...rest}>
      <span className="key" aria-hidden="true">
        {number}
      </span>
      {children}
    </Button>
  );
}

interface WordsProps {
  label: string;
  value: string;
  isSecret?: boolean;
  onChange(value: string): void;
  onEnter(): void;
}

/** A field for the user's own words. Enter sends them, unless there are none. */
export function Words({ label, value, isSecret, onChange, onEnter }: WordsProps): ReactElement {
  function handleKey(event: KeyboardEvent): void {
    if (!isEnter(event)) return;
    event.preventDefault();
    if (value.trim() !== '') onEnter();
  }
  const shared = { 'aria-label': label, placeholder: label, value, onKeyDown: handleKey };
  if (isSecret) return <input type="password" {...shared} onChange={({ target }) => onChange(target.value)} />;
  return <textarea rows={1} {...shared} onChange={({ target }) => onChange(target.value)} />;
}
