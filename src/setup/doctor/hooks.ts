import { fileDisablingHooks } from '../../agents/claude/hooks/switch';
import { codexHookObstacle } from '../../agents/codex/hooks/trust';
import type { InstalledAgent } from '../../agents/turn';
import { faultLog, faultsSince } from '../../telemetry/log/faults';
import { plural } from '../../text/numbers';
import { DAY_MS } from '../../text/time';
import type { Environment } from '../../workspace/state-folder';
import { findHooks } from '../hooks/install';
import { isRuntimeInstalled } from '../hooks/launcher';
import { probeHook } from '../hooks/probe';
import { type Check, type DoctorAction, failed, ok, warning } from './check';

export async function checkHook(agent: InstalledAgent, folder: string, env: Environment): Promise<Check> {
  const name = `${agent.name} hook`;
  const found = await findHooks(agent.id, folder, env);
  const current = found.flatMap((hook) => (hook.state === 'current' ? [hook] : []));
  const hook = current.find(({ ignored }) => !ignored) ?? current[0] ?? found[0];
  const global = hook?.scope === 'global';
  const command = `prpt install-hook --tool ${agent.id}${global ? ' --global' : ''}`;
  const install = global ? `Run \`${command}\`.` : `Run PromptPilot: Install Hooks, or \`${command}\`.`;
  const action: DoctorAction = { kind: 'install-hooks', agents: [agent.id], global };

  if (!hook) return warning(name, 'Not installed, so shell output is not compressed.', install, action);
  if (hook.state === 'unreadable') return failed(name, hook.problem, `Correct that first. ${install}`);
  const { path } = hook.file;
  if (hook.state === 'outdated') {
    return failed(name, `The entries in ${path} are incomplete or belong to another installation.`, install, action);
  }
  if (hook.ignored) return failed(name, hook.ignored.detail, hook.ignored.fix);
  const problem = isRuntimeInstalled(env) ? await probeHook(hook.file, env) : 'its script is missing';
  if (problem) return failed(name, `The hook in ${path} does not work: ${problem}.`, install, action);

  const disabledIn = agent.id === 'claude' && fileDisablingHooks(folder, env);
  if (disabledIn)
    return warning(name, 'Claude Code runs no hooks here.', `Remove "disableAllHooks" from ${disabledIn}.`);
  if (agent.id === 'codex') {
    const commands = current.map(({ file }) => file.command);
    const obstacle = await codexHookObstacle({ executable: agent.executable, folder, commands, env });
    if (obstacle) return warning(name, obstacle.detail, obstacle.fix);
  }
  return ok(name, `Installed in ${path}${agent.id === 'codex' ? ' and approved' : ''}. It shortened a sample.`);
}

export function checkFaults(stateFolder: string): Check {
  const name = 'Hook faults';
  const faults = faultsSince(stateFolder, new Date(Date.now() - DAY_MS));
  const latest = faults.at(-1);
  if (!latest) return ok(name, 'None logged in the last day.');
  return warning(
    name,
    `${plural(faults.length, 'fault')} in the last day. The latest, at ${latest.at.toISOString()}: ${latest.message}`,
    `No output was lost. If they go on, update PromptPilot and the agent. Delete ${faultLog(stateFolder)} to clear them.`,
  );
}
