// The usage of every project, as the panel and `prpt` get it.
import { loadPrices } from '../models/prices';
import { readLedger } from '../telemetry/log/ledger';
import { openLimits, type PlanUsage, reportedLimits } from '../telemetry/report/oversight';
import { type ScanOptions, scanUsage, type Usage } from '../telemetry/usage/scan';
import { unlessFailing } from '../workspace/errors';
import { allProjects } from '../workspace/project-state';
import type { SharedSettings } from '../workspace/shared-settings';
import { type Environment, homeFolder } from '../workspace/state-folder';
import { replayRollovers } from './rollover-replay';

const LONGEST_WINDOW_DAYS = 7;
const LATEST_TURNS = 20;

export async function readUsage(
  { env, settings }: { env: Environment; settings: SharedSettings },
  options: Pick<ScanOptions, 'onProgress' | 'signal'> = {},
): Promise<Usage> {
  const prices = await loadPrices(settings.prices);
  const usage = await scanUsage({
    ...options,
    env,
    prices,
    keepsIndex: settings.telemetry,
    replayFor: replayRollovers,
  });
  return { ...usage, limits: openLimits([...usage.limits, ...(await loggedLimits(env))], Date.now()) };
}

/** Not every agent writes its plan's limits into its transcripts, but our own log has what it told us. */
async function loggedLimits(env: Environment): Promise<PlanUsage[]> {
  const limits: PlanUsage[] = [];
  for (const { state } of unlessFailing(() => allProjects(homeFolder(env))) ?? []) {
    const ledger = await readLedger(state, LONGEST_WINDOW_DAYS, LATEST_TURNS).catch(() => null);
    limits.push(...reportedLimits(ledger?.entries.filter((entry) => entry.type === 'turn') ?? []));
  }
  return limits;
}
