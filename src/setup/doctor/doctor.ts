// The checks behind Run Doctor, `prpt doctor` and `prpt setup`.

import { rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { loginOf } from '../../agents/ask-login';
import { wrongPathMessage } from '../../agents/choice';
import { DRIVERS } from '../../agents/drivers';
import { quoteForShell } from '../../agents/hooks/runtime';
import { AGENT_NAMES, findAgents, installCommand } from '../../agents/installed';
import { PROFILES } from '../../agents/profiles';
import { AgentId, type InstalledAgent } from '../../agents/turn';
import { tooOldMessage, updateAdvice, versionOf } from '../../agents/versions';
import type { NormalizerName } from '../../routing/decision';
import type { Normalizer } from '../../routing/normalizer';
import { openStore, peekCurrent } from '../../session/store';
import { messageOf } from '../../workspace/errors';
import { git } from '../../workspace/git';
import { findProgram } from '../../workspace/programs';
import { readSharedSettings, SHARED_SETTINGS_FILE } from '../../workspace/shared-settings';
import {
  type Environment,
  homeFolder,
  isSwitchedOn,
  makePrivateFolder,
  projectRoot,
  stateFolder,
} from '../../workspace/state-folder';
import { lastingConstraints, whyUnenforced } from '../enforcement';
import { type Check, failed, ok, warning } from './check';
import { checkFaults, checkHook } from './hooks';
import { checkNormalizer } from './normalizer';
import { checkUndo } from './undo';

interface DoctorRequest {
  folder: string;
  env: Environment;
  /** The normalizer that a prompt would get, and the name that the user asked for. */
  normalizer: Normalizer;
  normalizerSetting: NormalizerName;
  /** The agent that the user chose, or null for whichever is installed. */
  agent: AgentId | null;
}

export async function runDoctor(request: DoctorRequest): Promise<Check[]> {
  const { folder, env } = request;
  const state = stateFolder(folder, env);
  const [agents, ...others] = await Promise.all([
    checkAgents(request),
    attempt('Normalizer', () => checkNormalizer(request.normalizer, request.normalizerSetting, state)),
    attempt('Git', () => checkGit(folder, env)),
    checkStateFolder(state, env),
    checkSettings(state, env),
    attempt('Undo', () => checkUndo(state, env)),
    attempt('Hook faults', () => checkFaults(state)),
  ]);
  return [...agents, ...others, ...(await checkConstraints(request, state))];
}

/** Says nothing where there is nothing to enforce. */
async function checkConstraints({ folder, env }: DoctorRequest, state: string): Promise<Check[]> {
  const root = projectRoot(folder, env);
  const store = openStore(state, { warn: () => {}, root });
  const constraints = await lastingConstraints(store, peekCurrent(store), root);
  const agents = await findAgents(env);
  const reasons = await Promise.all(
    agents.map(({ id }) => whyUnenforced(constraints, id, folder, env).catch(messageOf)),
  );
  return reasons.flatMap((reason) =>
    reason ? warning('Constraints', reason, 'Until then the agent is only told them.') : [],
  );
}

async function checkAgents({ folder, env, agent: chosen }: DoctorRequest): Promise<Check[]> {
  const installed = await findAgents(env);
  const inUse = chosen ?? installed[0]?.id;
  const checks = await Promise.all(
    AgentId.options.map(async (id) => {
      const agent = installed.find((candidate) => candidate.id === id);
      if (!agent) return [missingAgent(id, inUse, env)];
      const [version, login, hook, bans] = await Promise.all([
        attempt(agent.name, () => checkVersion(agent, env)),
        checkLogin(agent, env),
        attempt(`${agent.name} hook`, () => checkHook(agent, folder, env)),
        checkPluginBan(agent, env),
      ]);
      const limits = DRIVERS[id].hooks
        .policyLimits()
        .map(({ detail, fix }) => warning(`${agent.name} policy`, detail, fix));
      // Nothing about the other agent stops a turn, but a broken hook is ours to report.
      return [...(id === inUse ? [version, login] : [version, login].map(atMostWarning)), hook, ...bans, ...limits];
    }),
  );
  return checks.flat();
}

function atMostWarning(check: Check): Check {
  return check.status === 'failed' ? { ...check, status: 'warning' } : check;
}

function missingAgent(id: AgentId, inUse: AgentId | undefined, env: Environment): Check {
  const name = AGENT_NAMES[id];
  const wrongPath = wrongPathMessage(id, env);
  if (wrongPath) return failed(name, 'Not found.', wrongPath);
  if (inUse && inUse !== id) return ok(name, 'Not installed. One agent is enough.');
  return failed(
    name,
    `\`${id}\` is not on PATH.${inUse ? '' : ' One agent is enough.'}`,
    `Run \`${installCommand(id)}\`.`,
  );
}

async function checkVersion(agent: InstalledAgent, env: Environment): Promise<Check> {
  const { id, name, executable } = agent;
  const version = await versionOf(agent, env);
  if (!version) return failed(name, `${executable} does not run, or reports no version.`, await updateAdvice(agent));
  if (await tooOldMessage(agent, env)) {
    const detail = `Version ${version} is older than ${PROFILES[id].install.oldest}, the oldest supported.`;
    return warning(name, detail, await updateAdvice(agent));
  }
  return ok(name, `Version ${version}, at ${executable}.`);
}

async function checkLogin(agent: InstalledAgent, env: Environment): Promise<Check> {
  const name = `${agent.name} login`;
  const { loggedIn, detail } = await loginOf(agent, env);
  if (!loggedIn) return failed(name, `${agent.name} is ${detail}.`, `Run \`${PROFILES[agent.id].loginCommand}\`.`);
  return ok(name, `${agent.name} says that it is ${detail}. That was not tried on a model.`);
}

async function checkPluginBan(agent: InstalledAgent, env: Environment): Promise<Check[]> {
  // An agent that does not run fails the check of its version.
  const ban = await DRIVERS[agent.id].pluginBan?.ask(agent, env).catch(() => null);
  const fix = 'Only your administrator can lift that. Until then each follow-up restarts the agent.';
  return ban ? [warning(`${agent.name} follow-ups`, ban, fix)] : [];
}

async function checkGit(folder: string, env: Environment): Promise<Check> {
  const name = 'Git';
  const consequence = 'so changed files and undo work only in a small project.';
  if (!(await findProgram('git', env))) return warning(name, `\`git\` is not on PATH, ${consequence}`, 'Install git.');
  try {
    return ok(name, `The repository is ${(await git(folder, ['rev-parse', '--show-toplevel'], env)).trim()}.`);
  } catch (error) {
    if (!messageOf(error).includes('not a git repository')) throw error;
    return warning(name, `${folder} is not in a git repository, ${consequence}`, 'Run `git init` there.');
  }
}

function checkStateFolder(state: string, env: Environment): Check {
  const name = 'State folder';
  const probe = join(state, `.doctor-${process.pid}`);
  try {
    makePrivateFolder(state);
    writeFileSync(probe, 'Can this be written?');
    rmSync(probe);
  } catch (error) {
    const fix = `Make ${homeFolder(env)} writable and free some space, or set PROMPTPILOT_HOME to another folder.`;
    return failed(name, `Cannot write to ${state}: ${messageOf(error)}`, fix);
  }
  if (process.platform !== 'win32' && (statSync(state).mode & 0o077) !== 0) {
    return warning(name, `Other users can open ${state}.`, `Run \`chmod 700 ${quoteForShell(state)}\`.`);
  }
  return ok(name, state);
}

function checkSettings(state: string, env: Environment): Check {
  const name = 'Compression';
  try {
    const { compression, compressFailures } = readSharedSettings(state, env);
    if (compression) return ok(name, compressFailures ? 'On.' : "On, except for Claude Code's failing commands.");
    const fix = isSwitchedOn(env.PROMPTPILOT_COMPRESS_DISABLE)
      ? 'Unset PROMPTPILOT_COMPRESS_DISABLE.'
      : `Switch it on in the editor's settings, or in ${SHARED_SETTINGS_FILE} in ${state} or ${homeFolder(env)}.`;
    return warning(name, 'Switched off.', fix);
  } catch (error) {
    return failed(name, messageOf(error), 'Correct or delete that file. Until then the hook leaves all output alone.');
  }
}

/** One check that breaks must not take the others with it. */
async function attempt(name: string, check: () => Check | Promise<Check>): Promise<Check> {
  try {
    return await check();
  } catch (error) {
    return failed(name, `Could not be checked: ${messageOf(error).trim()}`, 'Correct that and run the doctor again.');
  }
}
