import type { ReactElement } from 'react';

/** A codicon. It is decoration: the text or label beside it carries the meaning. */
export function Icon({ name, spin = false }: { name: string; spin?: boolean }): ReactElement {
  return <span className={`codicon codicon-${name}${spin ? ' codicon-modifier-spin' : ''}`} aria-hidden="true" />;
}
