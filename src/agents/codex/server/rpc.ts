// JSON-RPC with `codex app-server`, over whatever carries its packets.
import * as z from 'zod';
import { parseJson } from '../../files';

const Packet = z.object({
  id: z.union([z.number(), z.string()]).optional(),
  method: z.string().optional(),
  params: z.unknown().optional(),
  result: z.unknown().optional(),
  error: z.object({ message: z.string() }).optional(),
});
type Packet = z.infer<typeof Packet>;

export const ANSWER_MS = 30_000;

export type Call = (method: string, params: object) => Promise<unknown>;

export interface Wire {
  send(packet: string, onSent: (error?: Error | null) => void): void;
  listen(onPacket: (packet: string) => void, onEnd: () => void): void;
}

/** `onEvent` also gets the server's requests, such as for an approval. */
export async function initialize(wire: Wire, onEvent: (event: unknown) => void = () => {}): Promise<Call> {
  const waiting = new Map<unknown, (answer: Packet) => void>();
  let lastId = 0;

  wire.listen(
    (text) => {
      const packet = Packet.safeParse(parseJson(text)).data;
      if (packet?.method) onEvent(packet);
      else if (packet) waiting.get(packet.id)?.(packet);
    },
    () => {
      for (const answer of waiting.values()) answer({ error: { message: 'its server has ended' } });
    },
  );

  const call: Call = (method, params) =>
    new Promise((resolve, reject) => {
      const id = ++lastId;
      const answer = ({ result, error }: Packet): void => {
        clearTimeout(timer);
        waiting.delete(id);
        if (error) reject(new Error(error.message));
        else resolve(result);
      };
      const timer = setTimeout(answer, ANSWER_MS, { error: { message: 'its server did not answer' } });
      waiting.set(id, answer);
      wire.send(JSON.stringify({ id, method, params }), (error) => error && answer({ error }));
    });

  const clientInfo = { name: 'promptpilot', version: '1' };
  await call('initialize', { clientInfo, capabilities: { experimentalApi: true } });
  wire.send(JSON.stringify({ method: 'initialized' }), () => {});
  return call;
}
