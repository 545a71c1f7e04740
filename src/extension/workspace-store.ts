// A value in workspace state. Each window has its own copy of that state and the last to write wins, so the
// windows also pass every change through a locked file, and the higher revision counts.
import type { Memento } from 'vscode';
import * as z from 'zod';
import { messageOf } from '../workspace/errors';
import { jsonStore, type Store } from '../workspace/json-store';

const FORMAT_VERSION = 1;

interface WorkspaceStoreOptions<T> {
  state: Pick<Memento, 'get' | 'update'>;
  key: string;
  path: string;
  schema: z.ZodType<T>;
  empty: () => T;
  warn: (message: string) => void;
}

export function workspaceStore<T>({ state, key, path, schema, empty, warn }: WorkspaceStoreOptions<T>): Store<T> {
  type Stored = { v: number; revision: number; value: T };
  const Stored = z.object({ v: z.literal(FORMAT_VERSION), revision: z.number(), value: schema }) as z.ZodType<Stored>;
  const blank = (): Stored => ({ v: FORMAT_VERSION, revision: 0, value: empty() });
  const file = jsonStore({ path, schema: Stored, empty: blank, warn });
  const header = () => z.object({ v: z.number(), revision: z.number().catch(0) }).safeParse(state.get(key)).data;
  const newerFormat = `Part of this workspace's state was written by a newer PromptPilot and is left alone. Update PromptPilot.`;
  const isNewerFormat = (): boolean => (header()?.v ?? 0) > FORMAT_VERSION;

  function newest(shared: Stored): Stored {
    const own = state.get(key);
    if (own === undefined || (header()?.revision ?? Number.POSITIVE_INFINITY) < shared.revision) return shared;
    const parsed = Stored.safeParse(own);
    if (parsed.success) return parsed.data.revision > shared.revision ? parsed.data : shared;
    const aside = `${key}.damaged-${Date.now()}`;
    void state.update(aside, own);
    void state.update(key, undefined);
    warn(`Part of this workspace's state is damaged. It was kept under the key "${aside}".`);
    return shared;
  }

  return {
    async read() {
      if (!isNewerFormat()) return newest(await file.read()).value;
      warn(newerFormat);
      return empty();
    },

    async update(change) {
      if (isNewerFormat()) throw new Error(newerFormat);
      const apply = (shared: Stored): Stored => {
        const { revision, value } = newest(shared);
        return { v: FORMAT_VERSION, revision: revision + 1, value: change(value) };
      };
      const next = await file.update(apply).catch(async (error: unknown) => {
        // If it was `change` that threw, it throws again here.
        const alone = apply(await file.read());
        warn(`Other windows on this folder will not see this window's turns. ${messageOf(error)}`);
        return alone;
      });
      await state.update(key, next);
      return next.value;
    },
  };
}
