// code-server on loopback, with the sandbox's home and environment and nothing of this machine's.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { promisify } from 'node:util';
import { ensureCodeServer, MISSING_CODE_SERVER } from '../../../../scripts/code-server.mjs';
import { createSandbox, repositoryRoot, type Sandbox } from '../../../support/sandbox';
import { waitFor } from '../../../support/wait';
import { endProcessTree } from './processes';

const manifest = JSON.parse(readFileSync(join(repositoryRoot, 'package.json'), 'utf8'));
export const vsixPath = join(repositoryRoot, `${manifest.name}-${manifest.version}.vsix`);

const QUIET_EDITOR = {
  'workbench.startupEditor': 'none',
  'workbench.tips.enabled': false,
  'workbench.colorTheme': 'Dark Modern',
  'workbench.welcomePage.walkthroughs.openOnInstall': false,
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.quickOpen.closeOnFocusLost': false,
  'workbench.reduceMotion': 'on',
  // A tooltip under the resting pointer would cover buttons of the view.
  'workbench.hover.delay': 3_600_000,
  'telemetry.telemetryLevel': 'off',
  'update.mode': 'none',
  'extensions.autoCheckUpdates': false,
  'extensions.ignoreRecommendations': true,
  'chat.disableAIFeatures': true,
  'git.enabled': false,
  'remote.autoForwardPorts': false,
  'typescript.disableAutomaticTypeAcquisition': true,
  // Keeps the TypeScript server from starting.
  'files.associations': { '*.ts': 'plaintext' },
  'files.autoSave': 'off',
  'terminal.integrated.gpuAcceleration': 'off',
  'terminal.integrated.localEchoEnabled': 'off',
  'security.workspace.trust.startupPrompt': 'never',
};

export interface ServerOptions {
  /** Added to the user's settings. */
  settings?: object;
  /** Opens folders in Restricted Mode. */
  restricted?: boolean;
  /** Whether to install the packaged extension. */
  install?: boolean;
  /** Another package than this checkout's. */
  vsix?: string;
  /** The folders of further extensions. */
  extensions?: string[];
}

function codeServerIn(sandbox: Sandbox) {
  const command = ensureCodeServer();
  if (!command) throw new Error(MISSING_CODE_SERVER);
  const [program, ...entry] = command;
  const data = join(sandbox.root, 'editor');
  const args = [...entry, '--user-data-dir', data, '--extensions-dir', join(data, 'extensions')];
  return { program, args, data, env: { ...sandbox.env, EXTENSIONS_GALLERY: '{}' } };
}

const installations = new Map<string, string>();

/** The folder that the editor makes of a package. A process installs it once, and each server gets a copy. */
async function installed(vsix: string) {
  if (!installations.has(vsix)) {
    const sandbox = createSandbox({ git: false });
    process.once('exit', sandbox.remove);
    const { program, args, env, data } = codeServerIn(sandbox);
    await promisify(execFile)(program, [...args, '--install-extension', vsix], { env });
    const name = readdirSync(join(data, 'extensions')).find((each) => each.startsWith(`${manifest.publisher}.`));
    installations.set(vsix, join(data, 'extensions', name));
  }
  return installations.get(vsix);
}

export async function startServer(sandbox: Sandbox, options: ServerOptions = {}) {
  const { settings = {}, restricted = false, install = true, vsix = vsixPath, extensions = [] } = options;
  const { program, args, env, data } = codeServerIn(sandbox);

  // Machine-scoped settings are read from Machine alone.
  const json = JSON.stringify({ ...QUIET_EDITOR, ...settings });
  const machineJson = JSON.stringify(
    Object.fromEntries(Object.entries(settings).filter(([key]) => isMachineScoped(key))),
  );
  sandbox.write({ 'User/settings.json': json, 'Machine/settings.json': machineJson }, data);
  // The editor takes PATH from a login shell.
  sandbox.write({ '.profile': `export PATH='${sandbox.env.PATH}'\n` }, sandbox.home);
  const folders = install ? [await installed(vsix), ...extensions] : extensions;
  for (const folder of folders) cpSync(folder, join(data, 'extensions', basename(folder)), { recursive: true });

  const flags = ['telemetry', 'update-check', 'proxy', 'getting-started-override'].map((name) => `--disable-${name}`);
  if (!restricted) flags.push('--disable-workspace-trust');
  const server = spawn(program, [...args, '--bind-addr', '127.0.0.1:0', '--auth', 'none', ...flags], {
    env,
    cwd: sandbox.root,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const kill = () => endProcessTree(server.pid);
  process.once('exit', kill);
  const exited = once(server, 'exit');
  let log = '';
  for (const stream of [server.stdout, server.stderr]) stream.on('data', (chunk) => (log += chunk));

  const port: string = await waitFor('code-server to listen', () => {
    if (server.exitCode !== null) throw new Error(`code-server stopped:\n${log}`);
    return /listening on http:\/\/127\.0\.0\.1:(\d+)/.exec(log)?.[1];
  });

  async function stop() {
    process.off('exit', kill);
    kill();
    await exited;
  }
  return { port: Number(port), data, stop };
}

function isMachineScoped(key: string) {
  const sections = [manifest.contributes?.configuration ?? []].flat();
  return sections.some(({ properties }) => properties[key]?.scope === 'machine');
}
