import type { Choices } from '../../driver';
import type { ThreadSettings } from './rows';

const SANDBOXES: Record<string, string> = {
  ':read-only': 'read-only',
  ':workspace': 'workspace-write',
  ':danger-full-access': 'danger-full-access',
};

/** The arguments for whatever the user has changed in the terminal since the launch. */
export function changedChoices(atLaunch: ThreadSettings, now: ThreadSettings): Choices {
  const before = argumentsFor(atLaunch);
  const changed = Object.entries(argumentsFor(now)).filter(
    ([name, args]) => `${args}` !== `${before[name as keyof Choices]}`,
  );
  return Object.fromEntries(changed);
}

function argumentsFor(settings: ThreadSettings): Choices {
  const { model, reasoning_effort: effort, approval_policy: policy, approvals_reviewer: reviewer } = settings;
  const profile = settings.active_permission_profile?.id;
  const sandbox = profile && SANDBOXES[profile];
  // Plan mode brings an effort of its own, which the user did not pick.
  const pickedEffort = effort && !isPlanning(settings);
  return {
    model: ['--model', model],
    ...(pickedEffort && { effort: config('model_reasoning_effort', effort) }),
    ...(profile && {
      mode: [
        ...(sandbox ? ['--sandbox', sandbox] : config('default_permissions', profile)),
        ...(policy === 'never' || policy === 'on-request' ? ['--ask-for-approval', policy] : []),
        ...config('approvals_reviewer', reviewer),
      ],
    }),
  };
}

export function isPlanning(settings: ThreadSettings | null): boolean {
  return settings?.collaboration_mode?.mode === 'plan';
}

function config(key: string, value: string): string[] {
  return ['--config', `${key}=${JSON.stringify(value)}`];
}
