import { constraintFrom } from '../../src/constraints/derive';

/** A constraint as `prpt constraints --add` makes it. */
export function added(text: string, source = {}) {
  return constraintFrom(text, {
    origin: 'added',
    lasts: 'session',
    confirmed: true,
    turnId: null,
    folder: '',
    ...source,
  });
}
