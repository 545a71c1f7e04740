// Drives the built hook through its installed command, with the payloads that the agents send.

import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { runtimePaths } from '../../src/agents/hooks/runtime';
import { noticedOutputs } from '../../src/compress/notice';
import { currentId, openStore } from '../../src/session/store';
import { installHooks } from '../../src/setup/hooks/install';
import { TelemetryEvent } from '../../src/telemetry/log/events';
import { faultsSince } from '../../src/telemetry/log/faults';
import { dayFiles } from '../../src/telemetry/log/files';
import { savedOutputPaths } from '../../src/telemetry/log/saved-output';
import { entryIds, readTurn } from '../../src/turn/turn-store';
import { textOf } from '../../src/workspace/checkouts';
import { stateFolder } from '../../src/workspace/state-folder';
import { repositoryRoot } from '../support/sandbox';

export const runtime = { nodePath: process.execPath, hookScript: join(repositoryRoot, 'dist', 'hook.cjs') };
export const CONFIG_FILES = { claude: '.claude/settings.local.json', codex: '.codex/hooks.json' };
export const ASSERTION = 'E       AssertionError: assert 41 == 42';

const version1 = (name) => readFileSync(join(repositoryRoot, 'test/setup/hooks/fixtures/v1', name), 'utf8');
/** The files that version 1.0 installed. */
export const VERSION_1 = { claude: version1('claude-settings.json'), codex: version1('codex-hooks.json') };

/** Stores what Codex stored when a user approved that entry, and returns it. */
export function approveVersion1(box) {
  const key = JSON.stringify(`${join(box.project, CONFIG_FILES.codex)}:post_tool_use:0:0`);
  const approval = `[hooks.state.${key}]\ntrusted_hash = "sha256:6ed175d3babb7af9c8141103d96e8145a673da83699b94639d2d9b6aefb33dc1"\n`;
  appendFileSync(join(box.home, '.codex/config.toml'), approval);
  return approval;
}

export const requestFor = (box, options = {}) => ({
  folder: box.project,
  agents: ['claude', 'codex'],
  global: false,
  env: box.env,
  runtime,
  ...options,
});
export const install = (box, options = {}) => installHooks(requestFor(box, options));

export function commandOf(box, agent, path = join(box.project, CONFIG_FILES[agent])) {
  const groups = JSON.parse(readFileSync(path, 'utf8')).hooks.PostToolUse;
  return groups.findLast(({ matcher }) => matcher.startsWith('Bash')).hooks[0].command;
}

/** The installed command that checks or follows an event. */
export function entryOf(box, agent, event) {
  return JSON.parse(readFileSync(join(box.project, CONFIG_FILES[agent]), 'utf8')).hooks[event].at(-1).hooks[0].command;
}

export function eventOf(box, name, fields = {}) {
  const transcript_path = join(box.home, '.claude/projects/slug/thread-1.jsonl');
  return { session_id: 'thread-1', transcript_path, cwd: box.project, hook_event_name: name, ...fields };
}

export const storeOf = (box) => openStore(stateOf(box), { warn: assert.fail });

/** Of the current session. */
export function turnsOf(box) {
  const store = storeOf(box);
  const sessionId = currentId(store);
  return sessionId ? entryIds(store, sessionId).flatMap((id) => readTurn(store, { sessionId, id }) ?? []) : [];
}

/** The output of `pytest -v`, about 75 bytes for each test. */
export function pytestRun(tests, { failing = false } = {}) {
  const bar = (title) => `${'='.repeat(25)} ${title} ${'='.repeat(25)}`;
  const passed = Array.from(
    { length: tests },
    (_, index) =>
      `tests/test_prices.py::test_rounds_case_${String(index).padStart(6, '0')} PASSED                [${index % 100}%]`,
  );
  const failure = [
    'tests/test_prices.py::test_total FAILED [100%]',
    bar('FAILURES'),
    `${'_'.repeat(25)} test_total ${'_'.repeat(25)}`,
    '>       assert total() == 42',
    ASSERTION,
    'tests/test_prices.py:9: AssertionError',
  ];
  const totals = bar(`${failing ? '1 failed, ' : ''}${tests} passed in 1.20s`);
  return `${[bar('test session starts'), ...passed, ...(failing ? failure : []), totals].join('\n')}\n`;
}

export function claudePayload(box, stdout, { command = 'pytest -v', cwd = box.project, ...response } = {}) {
  return {
    session_id: 'session-1',
    transcript_path: join(box.home, 'session-1.jsonl'),
    cwd,
    hook_event_name: 'PostToolUse',
    tool_name: 'Bash',
    tool_input: { command },
    tool_use_id: 'toolu_1',
    tool_response: { stdout, stderr: '', interrupted: false, isImage: false, ...response },
  };
}

let calls = 0;

/** Also writes the call to the rollout: as a direct call, or with `script` in code mode. */
export function codexPayload(box, output, { command = 'pytest -v', exitCode = 1, script = null, whole = output } = {}) {
  const id = `call_${++calls}`;
  const rollout = join(box.root, 'rollout.jsonl');
  const rows = [
    { type: 'task_started' },
    script
      ? { type: 'custom_tool_call', call_id: `script_${calls}`, input: script }
      : { type: 'function_call', call_id: id },
    { type: 'item_completed', item: { id, exit_code: exitCode, aggregated_output: whole } },
  ];
  appendFileSync(rollout, rows.map((payload) => `${JSON.stringify({ payload })}\n`).join(''));
  return { ...claudePayload(box, '', { command }), transcript_path: rollout, tool_use_id: id, tool_response: output };
}

export async function runCommand(box, command, payload, { env = {}, cwd = box.project, shell = '/bin/sh' } = {}) {
  const child = spawn(shell, ['-c', command], {
    cwd,
    env: { ...box.env, CLAUDE_PROJECT_DIR: box.project, PROMPTPILOT_RESIDENT_DISABLE: '1', ...env },
  });
  // A hook whose target is gone does not read its input.
  child.stdin.on('error', () => {});
  child.stdin.end(typeof payload === 'string' ? payload : JSON.stringify(payload));
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  return { code, stdout, stderr };
}

export const SILENCE = { code: 0, stdout: '', stderr: '' };

export const stateOf = (box) => stateFolder(box.project, box.env);
export const faultsOf = (box) => faultsSince(stateOf(box), new Date(0)).map(({ message }) => message);
export const originalOf = (box, sent) =>
  readFileSync(savedOutputPaths(stateOf(box), noticedOutputs(sent)[0]).raw, 'utf8');

export function eventsOf(box) {
  const lines = dayFiles(stateOf(box)).flatMap(({ path }) => readFileSync(path, 'utf8').split('\n').filter(Boolean));
  return lines.map((line) => TelemetryEvent.parse(JSON.parse(line)));
}

/** The process ids of the helpers that serve the agents of this home. */
export function residentsOf(box) {
  const { residents } = runtimePaths(box.env);
  const files = readdirSync(residents).filter((name) => !name.includes('.'));
  return files.flatMap((name) => Number.parseInt(textOf(join(residents, name)), 10) || []);
}
