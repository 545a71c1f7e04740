import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { prpt } from '../../support/prpt';
import { createSandbox } from '../../support/sandbox';
import { startModel } from '../../support/scripted-model';
import { specReply } from '../../support/small-model';

describe('prpt behind a proxy', () => {
  let box;
  let model;
  let proxy;
  let address;
  let seen;

  // The made-up host exists only for this proxy, which hands plain requests to the model and refuses tunnels.
  beforeEach(async () => {
    [box, model, seen] = [createSandbox({ git: false }), await startModel(), []];
    proxy = createServer((incoming, outgoing) => {
      const { method, headers, url } = incoming;
      seen.push([url, headers['proxy-authorization']]);
      const forwarded = request(`${model.url}${new URL(url).pathname}`, { method, headers }, (reply) =>
        reply.pipe(outgoing.writeHead(reply.statusCode, reply.headers)),
      );
      incoming.pipe(forwarded);
    }).on('connect', ({ url }, socket) => {
      seen.push([url]);
      socket.end('HTTP/1.1 407 Proxy Authentication Required\r\n\r\n');
    });
    await once(proxy.listen(0, '127.0.0.1'), 'listening');
    address = `127.0.0.1:${proxy.address().port}`;
    model.scriptSmall(specReply({ downstream_prompt: 'Fix the retry delay in the client.' }));
  });
  afterEach(() => {
    for (const server of [proxy, model]) server.close();
    box.remove();
  });

  async function route(provider, variables) {
    const env = { ANTHROPIC_API_KEY: 'made-up', OPENAI_API_KEY: 'made-up', ...variables };
    const input = '{"prompt": "pls fix the retry delay in the client"}';
    return (await prpt(box, ['route', '--normalizer', `slm-${provider}-v2`], { env, input })).stdout;
  }

  it('sends a request through it, with its login', async () => {
    const decision = await route('anthropic', {
      ANTHROPIC_BASE_URL: 'http://model.invalid',
      http_proxy: `me:p%40ss@${address}`,
    });
    assert.deepEqual(seen, [['http://model.invalid/v1/messages', `Basic ${btoa('me:p@ss')}`]]);
    assert.match(decision, /Fix the retry delay in the client\./);
  });

  it('asks it for a tunnel, and names the variable but not the password when it refuses', async () => {
    const variables = { OPENAI_BASE_URL: 'https://model.invalid/v1', HTTPS_PROXY: `http://me:hunter22x@${address}` };
    const decision = await route('openai', variables);
    assert.deepEqual(seen, [['model.invalid:443']]);
    assert.match(decision, /Could not reach model\.invalid with HTTPS_PROXY set/);
    assert.doesNotMatch(decision, /hunter22x/);
  });

  it('goes straight to a model on this machine', async () => {
    const decision = await route('anthropic', { ANTHROPIC_BASE_URL: model.url, ALL_PROXY: address });
    assert.deepEqual(seen, []);
    assert.match(decision, /Fix the retry delay in the client\./);
  });
});
