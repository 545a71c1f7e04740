// The entry that the editor calls inside its extension host.
import { Mocha } from 'mocha';

export async function run() {
  const mocha = new Mocha({ timeout: 60_000, color: false });
  // Declares `describe` and `it`, which mocha does by itself only for files that it loads.
  mocha.suite.emit('pre-require', globalThis, 'host', mocha);
  await import('./commands');
  await import('./editor-model');
  const failures = await new Promise((resolve) => mocha.run(resolve));
  if (failures) throw new Error(`${failures} tests failed in the extension host.`);
}
