import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { mock } from 'node:test';

/** The arguments of each call that `work` makes to this function of `node:fs`. */
export async function callsOf(name: string, work: () => unknown) {
  const spy = mock.method(fs, name);
  syncBuiltinESMExports();
  try {
    await work();
    return spy.mock.calls.map((call) => call.arguments);
  } finally {
    spy.mock.restore();
    syncBuiltinESMExports();
  }
}
