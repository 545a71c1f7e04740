// A server of our own for a few questions, over its standard input and output.
import { onAgentLines } from '../../../workspace/lines';
import { type Environment, userHome } from '../../../workspace/state-folder';
import { type Call, initialize, type Wire } from './rpc';

const LIFETIME_MS = 20_000;

export async function withServer<Result>(
  executable: string,
  env: Environment,
  ask: (call: Call) => Promise<Result>,
): Promise<Result> {
  const { execa } = await import('execa');
  const server = execa(executable, ['app-server'], {
    cwd: userHome(env),
    env,
    extendEnv: false,
    stderr: 'ignore',
    timeout: LIFETIME_MS,
    buffer: false,
    reject: false,
  });
  const wire: Wire = {
    send: (packet, onSent) => server.stdin.write(`${packet}\n`, onSent),
    listen(onPacket, onEnd) {
      onAgentLines(server.stdout, onPacket, onEnd);
      void server.then(onEnd);
    },
  };
  try {
    return await ask(await initialize(wire));
  } finally {
    server.stdin.end();
    await server;
  }
}
