// Names that programs rely on. Add to these lists freely; removing or renaming an entry breaks a release.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { OFFLINE, prpt, prptJson } from './support/prpt';
import { createSandbox, repositoryRoot } from './support/sandbox';

const words = (text) => text.trim().split(/\s+/);
const read = (path) => readFileSync(join(repositoryRoot, path), 'utf8');
const assertHas = (names, expected) =>
  assert.deepEqual(
    words(expected).filter((name) => !names.includes(name)),
    [],
  );

const COMMANDS = {
  restartSession: 'Restart Session',
  newSession: 'New Session',
  checkpoint: 'Checkpoint',
  bootstrapFromHandoff: 'Bootstrap from Handoff',
  showTelemetry: 'Show Telemetry',
  installHooks: 'Install Hooks',
  removeHooks: 'Remove Hooks',
  setApiKey: 'Set API Key',
  runDoctor: 'Run Doctor',
  switchAgent: 'Switch Agent',
  focusPrompt: 'Focus Prompt',
  addSelectionToPrompt: 'Add Selection to Prompt',
};
const MACHINE_SETTINGS = `agent claudeArgs codexArgs normalizer model baseUrl verify.enabled verify.command verify.retries
  verify.timeoutSeconds telemetry.enabled telemetry.retentionDays telemetry.prices constraints.enforce undo.enabled routing.inAgent claudePath codexPath`;
const FOLDER_SETTINGS = `memory timeoutSeconds letSlmAnswer autonomous reviewBeforeSend compression.enabled
  compression.failingCommands compression.codexSuccesses compression.exclude rollover routing.wait`;
const NORMALIZERS = `slm slm-anthropic-v2 slm-openai-v2 slm-subscription-v2 slm-vscode slm-anthropic slm-openai
  slm-subscription heuristic`;
const SMALL_MODEL = '--cwd --normalizer --model --base-url --timeout';
const FLAGS = {
  preview: `${SMALL_MODEL} --tool --tool-arg --memory --dry-run --show-spec --pass-through --let-slm-answer --auto --verify
    --verify-command --verify-retries --verify-timeout --json --version claude-code claude codex ${NORMALIZERS}`,
  route: SMALL_MODEL,
  compress: '--command --exit-code',
  stats: '--cwd --last --json --clear',
  replay: `${SMALL_MODEL} --last --json --yes`,
  constraints: '--cwd --add --drop --json',
  'new-session': '--cwd',
  checkpoint: `${SMALL_MODEL} --to --clear`,
  bootstrap: '--cwd --from --append --json',
  restart: `${SMALL_MODEL} --to`,
  'install-hook': '--cwd --tool --global --route',
  'uninstall-hook': '--cwd --tool --global',
  doctor: `${SMALL_MODEL} --tool --json`,
  setup: `${SMALL_MODEL} --tool --yes`,
};
const DECISION =
  'route reason spec question options answer forward context facts corrections normalizer failure smallModel';

describe('the public surface', () => {
  const { contributes, bin } = JSON.parse(read('package.json'));
  const settings = Object.assign({}, ...contributes.configuration.map(({ properties }) => properties));
  const settingNames = Object.keys(settings).map((name) => name.replace('promptpilot.', ''));
  let box;
  before(() => {
    box = createSandbox({ files: { 'handoff.md': '## Goal\nShip it\n## Open items\n- Test it\n' } });
  });
  after(() => box.remove());

  it('keeps its editor commands', () => {
    for (const [id, title] of Object.entries(COMMANDS)) {
      const found = contributes.commands.find(({ command }) => command === `promptpilot.${id}`);
      assert.deepEqual([found?.category, found?.title], ['PromptPilot', title]);
    }
  });

  it('keeps its settings and their values', () => {
    assertHas(settingNames, `${MACHINE_SETTINGS} ${FOLDER_SETTINGS}`);
    assertHas(settings['promptpilot.agent'].enum, 'auto claude codex');
    assertHas(settings['promptpilot.memory'].enum, 'auto bounded native');
    assertHas(settings['promptpilot.normalizer'].enum, NORMALIZERS);
  });

  it('lets a repository set only what names no program and no endpoint', () => {
    const settable = settingNames.filter((name) => settings[`promptpilot.${name}`].scope !== 'machine');
    assert.deepEqual(settable.sort(), words(FOLDER_SETTINGS).sort());
  });

  it('keeps its commands and flags', async () => {
    assert.ok(bin.prpt);
    for (const [command, flags] of Object.entries(FLAGS)) {
      assertHas((await prpt(box, [command, '--help'])).stdout.split(/[^\w-]+/), flags);
    }
  });

  it('keeps its JSON fields', async () => {
    const decision = await prptJson(box, ['--dry-run', ...OFFLINE, 'Rename a to b']);
    assertHas(Object.keys(decision), DECISION);
    assertHas(
      Object.keys(decision.spec),
      'route intent scope needs_history context_policy target_files risk downstream_prompt memory_record constraints',
    );
    assertHas(Object.keys(JSON.parse((await prpt(box, ['route'], { input: '{"prompt": "yes"}' })).stdout)), DECISION);
    assertHas(
      Object.keys(await prptJson(box, ['Fix auth.'])),
      `${DECISION} status agent lastMessage error filesChanged agentUsage verify brokenConstraints receipt notes warnings`,
    );
    assertHas(Object.keys((await prptJson(box, ['stats'])).turns[0]), 'route filesChanged agentUsage');
    assertHas(
      Object.keys(await prptJson(box, ['bootstrap'])),
      'goal decisions files openItems constraints extras missing',
    );
    assertHas(Object.keys((await prptJson(box, ['doctor'])).checks[0]), 'name status detail fix');
  });
});
