// The only scripted part of the tests: a loopback server that speaks Anthropic's and OpenAI's protocols.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { anthropicWire, openAiWire } from './model-wire';

export interface Reply {
  text?: string;
  /** A signed thinking block before all else (Anthropic). */
  thinking?: string;
  /** Shell commands, called in parallel through whichever shell tool the request offers. */
  shell?: string | string[];
  /** Content blocks (Anthropic) or output items (OpenAI), sent as they are. */
  blocks?: object[];
  /** `input` includes `cached` and `written`. By default each reply has different numbers. */
  usage?: { input: number; cached: number; written: number; output: number };
  /** Merged into the message or response object, for a refusal or a cut-off. */
  override?: object;
  /** An HTTP error, or with `body` any reply at all. */
  status?: number;
  body?: string;
  headers?: Record<string, string>;
  /** Never answer. */
  stall?: boolean;
}

export type ScriptedModel = Awaited<ReturnType<typeof startModel>>;

/**
 * Agents' requests take the replies given to `script` in order, then "Done."; requests that offer no shell tool
 * (the small model) take those given to `scriptSmall`. A reply may be an async function of the request.
 */
export async function startModel() {
  const queues = { agent: [], small: [], title: [] };
  const received = { agent: [], small: [], title: [] };
  let count = 0;

  const server = createServer(async (incoming, response) => {
    const raw = await text(incoming);
    const wire = [anthropicWire, openAiWire].find(({ path }) => path.test(incoming.url));
    if (!wire || incoming.method !== 'POST') return response.writeHead(404).end('{}');

    const number = ++count;
    const body = JSON.parse(raw);
    const kind = wire.kindOf(body, incoming.headers);
    const usage = { input: 1000 + number * 100, cached: 300 + number, written: 0, output: 10 + number };
    const request = { url: incoming.url, headers: incoming.headers, raw, body, usage, ...wire.read(body) };
    received[kind].push(request);

    const next = queues[kind].shift() ?? { text: kind === 'title' ? '{"title":"Scripted"}' : 'Done.' };
    const reply: Reply = typeof next === 'function' ? await next(request) : next;
    request.usage = reply.usage ?? usage;
    if (reply.stall) return;
    if (reply.status) {
      const error = { type: 'error', error: { type: 'api_error', message: 'scripted error' } };
      response.writeHead(reply.status, { 'content-type': 'application/json', 'retry-after-ms': '1', ...reply.headers });
      return response.end(reply.body ?? JSON.stringify(error));
    }
    const { whole, events } = wire.answer(body, { ...reply, usage: request.usage }, number);
    response.writeHead(200, {
      'content-type': body.stream ? 'text/event-stream' : 'application/json',
      ...reply.headers,
    });
    const stream = events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
    response.end(body.stream ? stream.join('') : JSON.stringify(whole));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    url: `http://127.0.0.1:${server.address().port}`,
    /** The agents' requests: `{ raw, body, headers, userText, toolOutputs, usage }`. */
    requests: received.agent,
    smallRequests: received.small,
    script: (...replies) => queues.agent.push(...replies),
    /** Forgets the agents' replies that no request has taken. */
    clearScript: () => queues.agent.splice(0),
    scriptSmall: (...replies) => queues.small.push(...replies),
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
