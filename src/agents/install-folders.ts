// Where an agent lives when it is not on PATH. An editor started from the desktop often lacks the shell's PATH.
import { existsSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type Environment, userHome } from '../workspace/state-folder';
import { type AgentId, PROFILES } from './profiles';

const PACKAGE_MANAGERS = [
  '.npm-global/bin',
  '.bun/bin',
  '.volta/bin',
  '.yarn/bin',
  '.local/share/pnpm',
  'Library/pnpm',
  'scoop/shims',
];
const EDITOR_FOLDERS = [
  ...['.vscode', '.vscode-insiders', '.cursor', '.windsurf'].flatMap((name) => [name, `${name}-server`]),
  '.vscode-server-insiders',
  '.vscode-oss',
  '.local/share/code-server',
];

/** The installers' folders, then the agent's own editor extension. Newer versions come first. */
export async function installFolders(agent: AgentId, env: Environment): Promise<string[]> {
  const home = userHome(env);
  const nvm = join(home, '.nvm', 'versions', 'node');
  return [
    ...['.local/bin', ...PROFILES[agent].install.ownFolders, ...PACKAGE_MANAGERS].map((folder) => join(home, folder)),
    ...systemFolders(env),
    ...(await namesIn(nvm)).sort(newestFirst).map((version) => join(nvm, version, 'bin')),
    ...(await extensionFolders(agent, home)),
  ].filter(existsSync);
}

function systemFolders({ APPDATA, LOCALAPPDATA, HOMEBREW_PREFIX }: Environment): string[] {
  if (process.platform === 'win32') {
    const local = LOCALAPPDATA ? ['Microsoft/WinGet/Links', 'pnpm'].map((name) => join(LOCALAPPDATA, name)) : [];
    return [...(APPDATA ? [join(APPDATA, 'npm')] : []), ...local];
  }
  const prefixes = HOMEBREW_PREFIX ? [HOMEBREW_PREFIX] : ['/opt/homebrew', '/usr/local', '/home/linuxbrew/.linuxbrew'];
  return prefixes.map((prefix) => join(prefix, 'bin'));
}

async function extensionFolders(agent: AgentId, home: string): Promise<string[]> {
  const { id, programs } = PROFILES[agent].install.extension;
  const parents = EDITOR_FOLDERS.map((editor) => join(home, editor, 'extensions')).filter(existsSync);
  const copies = parents.map(async (parent) => {
    // An editor lists the extensions that it has removed here, and deletes their folders later.
    const removed = await readFile(join(parent, '.obsolete'), 'utf8').catch(() => '');
    return (await namesIn(parent))
      .filter((name) => name.startsWith(`${id}-`) && /^\d/.test(name.slice(id.length + 1)))
      .filter((name) => !removed.includes(JSON.stringify(name)))
      .map((name) => ({ name, folder: join(parent, name, programs) }));
  });
  return (await Promise.all(copies))
    .flat()
    .sort((one, other) => newestFirst(one.name, other.name))
    .map(({ folder }) => folder);
}

/** A folder that cannot be read holds no agent that we could run. */
const namesIn = (folder: string): Promise<string[]> => readdir(folder).catch(() => []);
const newestFirst = (one: string, other: string): number => other.localeCompare(one, 'en', { numeric: true });
