import type { HookCall } from './call';

type Handler = (call: HookCall) => Promise<void>;

/** A process of its own loads only the role that it needs. */
export const ROLES = {
  check: async (): Promise<Handler> => (await import('./check/check')).answerCheck,
  turn: async (): Promise<Handler> => (await import('./turn/handle')).answerTurn,
  compress: async (): Promise<Handler> => (await import('./output')).answerOutput,
};

export async function serveCall(call: HookCall): Promise<void> {
  const [role, ...args] = call.args;
  if (role === 'check' || role === 'turn') return (await ROLES[role]())({ ...call, args });
  return (await ROLES.compress())(call);
}
