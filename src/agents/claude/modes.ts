import type { AgentMode } from '../turn';

export const PERMISSION_MODES: Record<AgentMode, string> = {
  plan: 'plan',
  ask: 'default',
  'accept-edits': 'acceptEdits',
};
