import type { Checkout } from '../turn/checkout';
import { openRefs } from '../turn/turn-store';

/** Ends the turns that nobody else will. Mostly none is open, and the code for it is half of the program. */
export async function endOrphans(checkout: Checkout): Promise<void> {
  if (openRefs(checkout.store).length > 0) await (await import('../turn/life/recovery')).endOrphans(checkout);
}
