import assert from 'node:assert/strict';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, realpathSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { createConnection } from 'node:net';
import { join } from 'node:path';
import { WebSocket, WebSocketServer } from 'ws';
import { listOffers } from '../../../src/agents/codex/channel/offers';
import { withServer } from '../../../src/agents/codex/server/brief';
import { DRIVERS } from '../../../src/agents/drivers';
import { runHeadless } from '../../../src/agents/headless';
import { prpt } from '../../support/prpt';
import { cleanUp, cleanUps, lastUserText, setUp, startSession } from './set-up';

describe('Codex', () => {
  afterEach(cleanUp);

  it('is not asked to resume a thread that was archived', async () => {
    const { box, model, terminals, request, newSlot } = await setUp('codex');
    const { threadId } = await runHeadless(request('start'), { env: box.env });
    await withServer(request().agent.executable, box.env, (call) => call('thread/archive', { threadId }));
    assert.equal(await DRIVERS.codex.findTranscript(threadId, box.env), null);
    const again = request('go on', { resume: threadId });
    const outcomes = [await newSlot().run(again), await runHeadless(again, { env: box.env })];
    assert.deepEqual(
      [outcomes.map(({ resumeFailed }) => resumeFailed), terminals.opened.length, model.requests.length],
      [[true, true], 0, 1],
    );
  });

  it('goes on in a fresh thread, with the carry, once its own was archived', async () => {
    const { box, model, request } = await setUp('codex');
    await prpt(box, ['--pass-through', 'Remember the word quince']);
    const { thread_id: threadId } = JSON.parse(model.requests[0].headers['x-codex-turn-metadata']);
    await withServer(request().agent.executable, box.env, (call) => call('thread/archive', { threadId }));
    assert.equal((await prpt(box, ['--pass-through', 'Which word was it?'])).exitCode, 0);
    assert.match(lastUserText(model.requests[1]), /Which word was it\?.*quince/s);
  });

  it('is given up on if it accepts /compact and never begins', async () => {
    const { box, folder, model, send } = await startSession('codex');
    // A relay in front of the real server answers that one call itself.
    const [run] = readdirSync(join(folder, 'runs'));
    const real = realpathSync(join(folder, 'runs', run, 'channel/server.sock'));
    const relayFolder = mkdtempSync('/tmp/relay-');
    const relay = createServer().listen(join(relayFolder, 'server.sock'));
    new WebSocketServer({ server: relay }).on('connection', (client) => {
      const server = new WebSocket('ws+unix:/socket:/', {
        createConnection: () => createConnection(real),
        perMessageDeflate: false,
      });
      const opened = once(server, 'open');
      server.on('message', (data) => client.send(`${data}`));
      client.on('close', () => server.terminate());
      client.on('message', async (data) => {
        const { id, method } = JSON.parse(data);
        await opened;
        if (method === 'thread/compact/start') client.send(JSON.stringify({ id, result: {} }));
        else server.send(`${data}`);
      });
    });
    await once(relay, 'listening');
    const place = { folder: relayFolder, cwd: box.project, args: () => [], waitsForChannel: false, onChange() {} };
    const channel = DRIVERS.codex.openChannel(place);
    cleanUps.push(() => [channel.close(), relay.close(), rmSync(relayFolder, { recursive: true })]);
    await channel.poll();

    const message = { text: '/compact', isCommand: true, thread: channel.threadId(), images: [] };
    const { kind, reason } = await channel.send(message, new AbortController().signal);
    assert.deepEqual([kind, /did not begin to compact/.test(reason)], ['rejected', true]);
    await send('go on').outcome;
    assert.deepEqual(model.requests.map(lastUserText), ['start', 'go on']);
  });

  it('lists every model, on however many pages', async () => {
    const { box, request } = await setUp('codex');
    const [whole, paged] = await withServer(request().agent.executable, box.env, async (call) => [
      await listOffers(call, box.project),
      await listOffers((method, params) => call(method, { ...params, limit: 2 }), box.project),
    ]);
    assert.ok(whole.models.length > 2);
    assert.deepEqual(paged.models, whole.models);
  });
});
