import assert from 'node:assert/strict';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { waitFor } from '../../../support/wait';

const extension = vscode.extensions.getExtension('promptpilot.promptpilot');
const { commands, configuration } = extension.packageJSON.contributes;
const inProject = (path: string) => join(vscode.workspace.workspaceFolders[0].uri.fsPath, path);
const read = (path: string) => (existsSync(inProject(path)) ? readFileSync(inProject(path), 'utf8') : '');
const run = (name: string) => vscode.commands.executeCommand(`promptpilot.${name}`);

describe('commands', () => {
  it('activate the extension on demand, and are all registered', async () => {
    assert.equal(extension.isActive, false);
    await run('focusPrompt');
    assert.equal(extension.isActive, true);
    const registered = await vscode.commands.getCommands();
    assert.deepEqual(
      commands.filter(({ command }) => !registered.includes(command)),
      [],
    );
  });

  it('Install Hooks and Remove Hooks add and take away our entry', async () => {
    await run('installHooks');
    await waitFor('the hook entry', () => read('.claude/settings.local.json').includes('PostToolUse'));
    await run('removeHooks');
    await waitFor('the entry to go', () => !read('.claude/settings.local.json').includes('PostToolUse'));
  });

  it('Bootstrap from Handoff and Checkpoint carry a constraint through the session', async () => {
    const handoff = '# Goal\nShip retries\n\n# Constraints\n- Do not touch migrations\n';
    writeFileSync(inProject('handoff.md'), handoff);
    await run('bootstrapFromHandoff');
    await run('checkpoint');
    await waitFor('a new handoff.md', () => read('handoff.md') !== handoff);
    assert.match(read('handoff.md'), /Ship retries[\s\S]*Do not touch migrations/);
  });

  it('Show Telemetry opens its panel', async () => {
    await run('showTelemetry');
    await waitFor('the panel', () => /telemetry/i.test(vscode.window.tabGroups.activeTabGroup.activeTab?.label ?? ''));
  });

  it('a diagnostic gets our quick fix', async () => {
    const { uri } = await vscode.workspace.openTextDocument(inProject('notes.txt'));
    const range = new vscode.Range(0, 0, 0, 4);
    vscode.languages.createDiagnosticCollection().set(uri, [new vscode.Diagnostic(range, 'A made-up error')]);
    await waitFor('the quick fix', async () => {
      const actions = await vscode.commands.executeCommand('vscode.executeCodeActionProvider', uri, range);
      return actions.some(({ title }) => title.includes('PromptPilot'));
    });
  });
});

describe('settings', () => {
  const settings = () => vscode.workspace.getConfiguration('promptpilot');

  it('each have a description', () => {
    const declared = configuration.flatMap(({ properties }) => Object.entries(properties));
    assert.deepEqual(
      declared.filter(([, { markdownDescription }]) => !markdownDescription),
      [],
    );
  });

  it('default to sending at once, with no answer from the small model', () => {
    const names = ['agent', 'normalizer', 'memory', 'reviewBeforeSend', 'letSlmAnswer', 'autonomous'];
    assert.deepEqual(
      names.map((name) => settings().get(name)),
      ['auto', 'slm', 'auto', false, false, false],
    );
  });

  it('that choose a program, its arguments or an endpoint cannot be set for a workspace', async () => {
    for (const name of ['agent', 'claudeArgs', 'codexArgs', 'normalizer', 'baseUrl', 'verify.command']) {
      await assert.rejects(
        async () => settings().update(name, 'x', vscode.ConfigurationTarget.Workspace),
        /User settings/i,
        name,
      );
    }
  });
});
