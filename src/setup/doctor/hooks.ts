import { DRIVERS } from '../../agents/drivers';
import type { InstalledAgent } from '../../agents/turn';
import { faultLog, faultsSince } from '../../telemetry/log/faults';
import { plural } from '../../text/numbers';
import { DAY_MS } from '../../text/time';
import type { Environment } from '../../workspace/state-folder';
import { probeHooks } from '../hooks/probe';
import { howToInstall, inspectHooks } from '../hooks/state';
import { type Check, type DoctorAction, failed, ok, warning } from './check';

export async function checkHook(agent: InstalledAgent, folder: string, env: Environment): Promise<Check> {
  const name = `${agent.name} hook`;
  const { state, obstacle, file } = await inspectHooks(agent.id, folder, env);
  const install: DoctorAction = { kind: 'install-hooks', agents: [agent.id], global: file?.scope === 'global' };
  const isInstallable = obstacle?.fix === howToInstall(agent.id, file);
  if (obstacle && state === 'broken')
    return failed(name, obstacle.detail, obstacle.fix, isInstallable ? install : null);
  const problem = file && (await probeHooks(file, env));
  if (problem) {
    return failed(name, `The hook in ${file.path} does not work: ${problem}.`, howToInstall(agent.id, file), install);
  }
  if (obstacle) {
    const approve: DoctorAction | null = state === 'unapproved' ? { kind: 'approve-hooks', agent: agent.id } : null;
    return warning(name, obstacle.detail, obstacle.fix, isInstallable ? install : approve);
  }
  const approved = DRIVERS[agent.id].hooks.approval ? ' and approved' : '';
  return ok(name, `Installed in ${file?.path}${approved}. Each event was tried, and a sample was shortened.`);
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
