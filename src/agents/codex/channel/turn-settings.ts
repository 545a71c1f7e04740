import type { Message } from '../../channel';
import type { AgentMode } from '../../turn';
import type { Permissions } from './launch';
import type { Settings } from './protocol';
import type { Shown } from './threads';

const SANDBOX_OF_MODE = { plan: null, ask: 'read-only', 'accept-edits': 'workspace-write' };

const SANDBOXES: Record<string, { type: string; profile: string }> = {
  'read-only': { type: 'readOnly', profile: ':read-only' },
  'workspace-write': { type: 'workspaceWrite', profile: ':workspace' },
  'danger-full-access': { type: 'dangerFullAccess', profile: ':danger-full-access' },
};

export function modeOf({ isPlanning, sandbox }: Settings): AgentMode | null {
  if (isPlanning) return 'plan';
  return sandbox === 'readOnly' ? 'ask' : sandbox === 'workspaceWrite' ? 'accept-edits' : null;
}

/** The members of `turn/start` that change the thread's settings. They last, and the terminal follows. */
export function turnSettings({ model, mode }: Message, shown: Shown, atLaunch: Permissions): object {
  const { settings } = shown;
  const { sandbox, profile, ...approvals } = atLaunch;
  const picked = mode && SANDBOX_OF_MODE[mode];
  const wanted = SANDBOXES[picked ?? sandbox ?? ''];
  // Setting the same sandbox again would drop what the user's configuration adds to it.
  const isNewSandbox = wanted && wanted.type !== settings?.sandbox;
  const switchesPlanning = mode !== null && (mode === 'plan') !== (settings?.isPlanning ?? false);
  const collaborationMode = {
    mode: mode === 'plan' ? 'plan' : 'default',
    settings: {
      model: model ?? settings?.model ?? shown.model,
      reasoning_effort: settings?.effort ?? null,
      developer_instructions: null,
    },
  };
  return {
    ...approvals,
    model,
    permissions: isNewSandbox ? wanted.profile : picked ? undefined : profile,
    ...(isNewSandbox && picked && { approvalPolicy: 'on-request' }),
    ...(switchesPlanning && { collaborationMode }),
  };
}
