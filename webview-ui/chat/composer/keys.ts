import type { KeyboardEvent } from 'react';

export const OTHER_KEY = navigator.userAgent.includes('Mac') ? 'Cmd+Enter' : 'Ctrl+Enter';

/** Safari ends a composition before the key that ends it arrives, and marks that key only by the code 229. */
export const isComposing = (event: KeyboardEvent): boolean => event.nativeEvent.isComposing || event.keyCode === 229;

export const isEnter = (event: KeyboardEvent): boolean =>
  event.key === 'Enter' && !event.shiftKey && !isComposing(event);
