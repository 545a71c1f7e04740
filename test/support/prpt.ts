// The built `prpt`, run in a sandbox.
import { join } from 'node:path';
import { execa } from 'execa';
import { repositoryRoot } from './sandbox';

export const PRPT = join(repositoryRoot, 'dist', 'prpt.cjs');

/** Lets each agent run the scripted model's shell commands. */
export const ALLOWED = {
  claude: ['--tool', 'claude', '--tool-arg=--permission-mode=manual', '--tool-arg=--allowedTools=Bash'],
  codex: ['--tool', 'codex', '--tool-arg=-s', '--tool-arg=workspace-write'],
};

export const OFFLINE = ['--normalizer', 'heuristic'];

export function prpt(box, args: string[], { env = {}, ...options } = {}) {
  const usual = { cwd: box.project, env: { ...box.env, ...env }, extendEnv: false, reject: false, input: '' };
  return execa(process.execPath, [PRPT, ...args], { ...usual, ...options });
}

export async function prptJson(box, args: string[], options = {}) {
  const { stdout, stderr, exitCode } = await prpt(box, ['--json', ...args], options);
  if (!stdout) throw new Error(`prpt printed no result: ${stderr}`);
  return { ...JSON.parse(stdout), exitCode, stderr };
}
