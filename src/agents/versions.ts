// What an installed agent says of itself: its version, and the options that it takes.
import { existsSync } from 'node:fs';
import { realpath, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { inScratchFolder, runProgram } from '../workspace/run-program';
import type { Environment } from '../workspace/state-folder';
import { PROFILES } from './profiles';
import type { InstalledAgent } from './turn';

const TIMEOUT_MS = 15_000;
/** A version manager's shim stays the same file through an update, so an answer also expires. */
const ANSWER_LIFE_MS = 10 * 60_000;
const answers = new Map<string, { askedAt: number; text: Promise<string | null> }>();

/** Null when the agent does not run, or reports no version. */
export async function versionOf(agent: InstalledAgent, env: Environment): Promise<string | null> {
  return /\b\d+\.\d+\.\d+/.exec((await ask(agent, '--version', env)) ?? '')?.[0] ?? null;
}

/** Whether the agent's help lists an option, such as `--no-daemon`. An agent that cannot say is taken to be current. */
export async function takesOption(agent: InstalledAgent, option: string, env: Environment): Promise<boolean> {
  const help = await ask(agent, '--help', env);
  return !help || help.split(/[\s,=]+/).includes(option);
}

/** The version, if it is known to be older than `least`. */
export async function versionBelow(agent: InstalledAgent, least: string, env: Environment): Promise<string | null> {
  const version = await versionOf(agent, env);
  return version && version.localeCompare(least, 'en', { numeric: true }) < 0 ? version : null;
}

/** The one message for an agent that is older than we support, else null. Never rejects. */
export async function tooOldMessage(agent: InstalledAgent, env: Environment): Promise<string | null> {
  const { oldest } = PROFILES[agent.id].install;
  const version = await versionBelow(agent, oldest, env);
  if (!version) return null;
  return `${agent.name} ${version} is older than ${oldest}, the oldest that PromptPilot supports. ${await updateAdvice(agent)}`;
}

/** A sentence with the command that fits how the agent was installed. */
export async function updateAdvice({ id, name, executable }: InstalledAgent): Promise<string> {
  const target = await realpath(executable).catch(() => executable);
  const paths = `${executable}\n${target}`.replaceAll('\\', '/');
  const { npm, winget, scoop, ownFolders, extension } = PROFILES[id].install;
  if (paths.includes(`/extensions/${extension.id}-`)) return `Update the ${name} extension in your editor.`;
  if (ownFolders.some((folder) => paths.includes(`/${folder}/`))) return `Run \`${id} update\`.`;
  const latest = `${npm}@latest`;
  const commands: [RegExp, string][] = [
    [new RegExp(`/(?:Caskroom|Cellar)/(${id}[^/]*)/`), 'brew upgrade $1'],
    [/\/WinGet\//i, `winget upgrade ${winget}`],
    [/\/scoop\//i, `scoop update ${scoop}`],
    [/\/\.?volta\//i, `volta install ${latest}`],
    [/\/\.bun\//, `bun add -g ${latest}`],
    [/\/pnpm\//, `pnpm add -g ${latest}`],
    [/\/\.?yarn\//i, `yarn global add ${latest}`],
    [/\/node_modules\//, `npm install -g ${latest}`],
  ];
  for (const [place, command] of commands) {
    const found = place.exec(paths)?.[0];
    if (found) return `Run \`${found.replace(place, command)}\`.`;
  }
  // On Windows npm puts a shim beside its packages, and no link.
  const isNpmShim = existsSync(join(dirname(executable), 'node_modules', npm));
  return `Run \`${isNpmShim ? `npm install -g ${latest}` : `${id} update`}\`.`;
}

/** What the agent prints for one option, or null if it fails. It is asked again once its file has changed. */
async function ask({ executable }: InstalledAgent, option: string, env: Environment): Promise<string | null> {
  const file = await stat(executable).catch(() => null);
  const key = [executable, option, file?.ino, file?.size, file?.mtimeMs].join('\n');
  const known = answers.get(key);
  if (known && Date.now() - known.askedAt < ANSWER_LIFE_MS) return known.text;
  const text = inScratchFolder(env, (cwd) =>
    runProgram(executable, [option], { cwd, env, signal: AbortSignal.timeout(TIMEOUT_MS) }),
  ).then(
    ({ exitCode, stdout }) => (exitCode === 0 ? stdout : null),
    () => null,
  );
  answers.set(key, { askedAt: Date.now(), text });
  if ((await text) === null) answers.delete(key);
  return text;
}
