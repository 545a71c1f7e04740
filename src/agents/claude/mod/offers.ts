// offers.json and limits.json.
import { MESSAGE_COMMAND } from '../channel/letters';
import type { Engine } from './engine';
import { publish } from './state';

let areOffersStale = true;

export function expireOffers(): void {
  areOffersStale = true;
}

export async function publishOffers($: Engine): Promise<void> {
  if (!areOffersStale) return;
  areOffersStale = false;
  const models = (await $.config.list()).find((row) => row.key === 'model')?.options ?? [];
  const commands = (await $.command.list()).filter(({ name }) => name !== MESSAGE_COMMAND && name[0] !== '_');
  await publish($, 'offers.json', { models, model: await $.session.model(), commands });
}

/** Not left to the next tick, which may come after the turn has been read. */
export async function publishLimits($: Engine): Promise<void> {
  const { rateLimits } = await $.session.usage();
  if (rateLimits.length > 0) await publish($, 'limits.json', rateLimits);
}
