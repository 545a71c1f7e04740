// JSON-RPC with an app-server, over a WebSocket on its Unix socket.
import { once } from 'node:events';
import { realpath } from 'node:fs/promises';
import { createConnection } from 'node:net';
import * as z from 'zod';
import { MAX_AGENT_LINE_BYTES } from '../../../workspace/lines';
import { parseJson } from '../../files';

const Packet = z.object({
  id: z.union([z.number(), z.string()]).optional(),
  method: z.string().optional(),
  params: z.unknown().optional(),
  result: z.unknown().optional(),
  error: z.object({ message: z.string() }).optional(),
});

const ANSWER_MS = 30_000;

export interface Connection {
  call(method: string, params: object): Promise<unknown>;
  isOpen(): boolean;
  close(): void;
}

/** `onEvent` also gets the server's requests, such as for an approval. Those are the terminal's to answer. */
export async function connect(socket: string, onEvent: (event: unknown) => void): Promise<Connection> {
  const { default: WebSocket } = await import('ws');
  // The path is a link, and can be too long for a socket's address.
  const path = await realpath(socket);
  // The editor gives every request but a ws+unix one its proxy agent. A URL would garble the real path.
  const wire = new WebSocket('ws+unix:/socket:/', {
    createConnection: () => createConnection(path),
    perMessageDeflate: false,
    maxPayload: MAX_AGENT_LINE_BYTES,
    handshakeTimeout: ANSWER_MS,
  });
  const waiting = new Map<unknown, (answer: z.infer<typeof Packet>) => void>();
  let lastId = 0;

  wire.on('message', (data) => {
    const packet = Packet.safeParse(parseJson(data.toString())).data;
    if (packet?.method) onEvent(packet);
    else if (packet) waiting.get(packet.id)?.(packet);
  });
  wire.on('error', () => wire.terminate());
  wire.on('close', () => {
    for (const answer of waiting.values()) answer({ error: { message: 'its server has ended' } });
  });

  function call(method: string, params: object): Promise<unknown> {
    const id = ++lastId;
    return new Promise((resolve, reject) => {
      const answer = ({ result, error }: z.infer<typeof Packet>): void => {
        clearTimeout(timer);
        waiting.delete(id);
        if (error) reject(new Error(error.message));
        else resolve(result);
      };
      const timer = setTimeout(answer, ANSWER_MS, { error: { message: 'its server did not answer' } });
      waiting.set(id, answer);
      wire.send(JSON.stringify({ id, method, params }), (error) => error && answer({ error }));
    });
  }

  try {
    await once(wire, 'open');
    const clientInfo = { name: 'promptpilot', version: '1' };
    await call('initialize', { clientInfo, capabilities: { experimentalApi: true } });
  } catch (error) {
    wire.terminate();
    throw error;
  }
  wire.send(JSON.stringify({ method: 'initialized' }));
  return { call, isOpen: () => wire.readyState === wire.OPEN, close: () => wire.terminate() };
}
