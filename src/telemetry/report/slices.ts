import { setImmediate as nextTurnOfEventLoop } from 'node:timers/promises';

const SLICE_ITEMS = 200;

/** Hands over a long list a piece at a time, so that work on it never holds up the editor. */
export async function* inSlices<Item>(items: readonly Item[]): AsyncGenerator<Item[]> {
  for (let start = 0; start < items.length; start += SLICE_ITEMS) {
    if (start > 0) await nextTurnOfEventLoop();
    yield items.slice(start, start + SLICE_ITEMS);
  }
}

export async function filterInSlices<Item>(items: readonly Item[], keep: (item: Item) => boolean): Promise<Item[]> {
  const kept: Item[] = [];
  for await (const slice of inSlices(items)) kept.push(...slice.filter(keep));
  return kept;
}
