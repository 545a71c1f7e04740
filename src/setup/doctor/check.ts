import type { AgentId } from '../../agents/turn';

/** A fix that PromptPilot can carry out for the user. */
export type DoctorAction =
  | { kind: 'install-hooks'; agents: AgentId[]; global: boolean }
  | { kind: 'approve-hooks'; agent: AgentId }
  | { kind: 'set-api-key' };

export interface Check {
  name: string;
  /** With a `warning` PromptPilot works, but not as well as it could. */
  status: 'ok' | 'warning' | 'failed';
  detail: string;
  /** Null only when the status is `ok`. */
  fix: string | null;
  action: DoctorAction | null;
}

export function ok(name: string, detail: string): Check {
  return { name, status: 'ok', detail, fix: null, action: null };
}

export function warning(name: string, detail: string, fix: string, action: DoctorAction | null = null): Check {
  return { name, status: 'warning', detail, fix, action };
}

export function failed(name: string, detail: string, fix: string, action: DoctorAction | null = null): Check {
  return { name, status: 'failed', detail, fix, action };
}
