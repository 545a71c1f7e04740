// A throwaway home and git project. The product and the agents find keys and logins by themselves, so nothing
// of the real environment gets in except the folders on PATH that hold system tools.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';

export const repositoryRoot = join(import.meta.dirname, '..', '..');
export const AGENT_KEY = 'sk-ant-made-up-key-for-the-scripted-model';

/** `oldest` or `newest` takes the agents of that folder under binaries/ instead of the pinned ones. */
export const AGENT_RELEASES = process.env.PROMPTPILOT_TEST_AGENTS ?? '';
const agentBinaries = join(repositoryRoot, 'test/e2e/agents/binaries', AGENT_RELEASES, 'node_modules', '.bin');
const systemFolders = ['/usr/bin', '/bin'];

export type Sandbox = ReturnType<typeof createSandbox>;

/** `agents` are put on PATH, logged out. `useModel` points them at a scripted model. */
export function createSandbox({ files = {}, git = true, agents = [], name = 'my project é' } = {}) {
  // Codex refuses to set up its helpers under the system temporary folder.
  const parent = join(homedir(), '.cache', 'promptpilot-tests');
  mkdirSync(parent, { recursive: true });
  const root = realpathSync(mkdtempSync(join(parent, 'box-')));
  const [home, project, bin, tmp] = ['home ü', name, 'bin', 'tmp'].map((folder) => join(root, folder));
  for (const folder of [home, project, bin, tmp]) mkdirSync(folder);
  symlinkSync(process.execPath, join(bin, 'node'));
  for (const agent of agents) symlinkSync(join(agentBinaries, agent), join(bin, agent));

  const env: Record<string, string> = {
    PATH: [bin, ...systemFolders].join(delimiter),
    HOME: home,
    TMPDIR: tmp,
    SHELL: '/bin/bash',
    LANG: 'C.UTF-8',
    TERM: 'xterm-256color',
    GIT_CONFIG_NOSYSTEM: '1',
    // Keeps the search for agents out of /usr/local and /opt/homebrew.
    HOMEBREW_PREFIX: home,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  };

  function write(contents: Record<string, string | Buffer>, folder = project) {
    for (const [path, content] of Object.entries(contents)) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), content);
    }
  }

  const runGit = (...args) => execFileSync('git', args, { cwd: project, env, encoding: 'utf8', maxBuffer: 2 ** 28 });

  /** Logs both agents in to `model` and trusts the project, so that their terminals open without a dialog. */
  function useModel(model: { url: string }) {
    Object.assign(env, { ANTHROPIC_API_KEY: AGENT_KEY, ANTHROPIC_BASE_URL: model.url, MOCK_KEY: 'made-up' });
    const claudeState = {
      hasCompletedOnboarding: true,
      customApiKeyResponses: { approved: [AGENT_KEY.slice(-20)], rejected: [] },
      projects: { [project]: { hasTrustDialogAccepted: true } },
    };
    const codexConfig = [
      'model_provider = "mock"',
      'check_for_update_on_startup = false',
      'analytics.enabled = false',
      'features = { plugins = false, apps = false }',
      `model_providers.mock = { name = "mock", base_url = "${model.url}/v1", wire_api = "responses", env_key = "MOCK_KEY", request_max_retries = 0, stream_max_retries = 0 }`,
      `[projects.${JSON.stringify(project)}]`,
      'trust_level = "trusted"',
    ];
    write({ '.claude.json': JSON.stringify(claudeState), '.codex/config.toml': `${codexConfig.join('\n')}\n` }, home);
  }

  write({ '.gitconfig': '[user]\nname = Test\nemail = test@example.invalid\n[init]\ndefaultBranch = main\n' }, home);
  write(files);
  if (git) {
    runGit('init', '--quiet');
    runGit('add', '--all');
    runGit('commit', '--quiet', '--allow-empty', '--message', 'Start');
  }

  /** Takes a folder away in one step. Deleting it file by file fails when a live process writes to it meanwhile. */
  function lose(folder: string) {
    renameSync(folder, join(mkdtempSync(join(root, 'lost-')), 'folder'));
  }

  /** A hook can outlive its agent and still write. Node's own retries do not list a folder again. */
  function remove() {
    for (let triesLeft = 100; ; triesLeft--) {
      try {
        return rmSync(root, { recursive: true, force: true });
      } catch (error) {
        if (error.code !== 'ENOTEMPTY' || triesLeft === 0) throw error;
      }
    }
  }
  return { root, home, project, bin, env, write, git: runGit, useModel, lose, remove };
}
