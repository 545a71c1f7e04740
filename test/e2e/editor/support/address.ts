// A browser caches by address, and loading the editor anew is half of what a journey costs. So every server of a
// process is reached through one port.
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { pipeline } from 'node:stream';

let target: number;
const relay = createServer({ noDelay: true }, (browser) => {
  // Either side may hang up at any time, and the editor reconnects by itself.
  pipeline(browser.unref(), connect({ port: target, host: '127.0.0.1', noDelay: true }).unref(), browser, () => {});
}).unref();

/** The origin that from now on leads to this port on loopback. */
export async function atSteadyAddress(port: number) {
  target = port;
  if (!relay.listening) await once(relay.listen(0, '127.0.0.1'), 'listening');
  return `http://127.0.0.1:${relay.address().port}`;
}
