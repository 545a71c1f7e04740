// The server that runs beside a terminal, over a WebSocket on its Unix socket.
import { once } from 'node:events';
import { realpath } from 'node:fs/promises';
import { createConnection } from 'node:net';
import { MAX_AGENT_LINE_BYTES } from '../../../workspace/lines';
import { ANSWER_MS, type Call, initialize, type Wire } from './rpc';

export interface Connection {
  call: Call;
  /** Answers one of the server's requests. */
  respond(id: number | string, result: object): void;
  isOpen(): boolean;
  close(): void;
}

export async function connect(address: string, onEvent: (event: unknown) => void): Promise<Connection> {
  const { default: WebSocket } = await import('ws');
  // The path is a link, and can be too long for a socket's address.
  const path = await realpath(address);
  // The editor gives every request but a ws+unix one its proxy agent. A URL would garble the real path.
  const socket = new WebSocket('ws+unix:/socket:/', {
    createConnection: () => createConnection(path),
    perMessageDeflate: false,
    maxPayload: MAX_AGENT_LINE_BYTES,
    handshakeTimeout: ANSWER_MS,
  });
  const close = () => socket.terminate();
  socket.on('error', close);
  const wire: Wire = {
    send: (packet, onSent) => socket.send(packet, onSent),
    listen: (onPacket, onEnd) => socket.on('message', (data) => onPacket(data.toString())).on('close', onEnd),
  };
  try {
    await once(socket, 'open');
    const respond: Connection['respond'] = (id, result) => wire.send(JSON.stringify({ id, result }), () => {});
    return { call: await initialize(wire, onEvent), respond, isOpen: () => socket.readyState === socket.OPEN, close };
  } catch (error) {
    close();
    throw error;
  }
}
