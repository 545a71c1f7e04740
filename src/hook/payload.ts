import { readFileSync, writeFileSync } from 'node:fs';
import { type Environment, isSwitchedOn } from '../workspace/state-folder';

export type Payload = Record<string, unknown>;

/** What the agent sent, or null if it was only the doctor, which is answered here. */
export function readPayload(env: Environment): Payload | null {
  const payload: Payload = { ...JSON.parse(readFileSync(0, 'utf8')) };
  if (!isSwitchedOn(env.PROMPTPILOT_PROBE)) return payload;
  reply({ probe: payload.hook_event_name });
  return null;
}

export function reply(answer: object): void {
  writeFileSync(1, JSON.stringify(answer));
}
