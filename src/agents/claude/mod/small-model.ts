// One call to the small model, on the session's login. It has no tools and leaves nothing in the thread.
import type { Letters } from '../channel/letters';
import type { Engine } from './engine';
import { acknowledge } from './state';

export async function complete($: Engine, letter: Letters['complete']): Promise<void> {
  acknowledge(letter, { done: JSON.stringify(await $.model.complete(letter.request)) });
}
