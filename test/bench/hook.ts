// Each real agent started by hand with our hooks and one rule, beside the bare agent and one whose hooks do nothing.
// npm run bench:hook -- [claude | codex] [numbers of files]
import assert from 'node:assert/strict';
import { chmodSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { runtimePaths } from '../../src/agents/hooks/runtime';
import { ARGS, RULE, WAYS } from '../e2e/agents/by-hand';
import { AGENTS, codexScript } from '../e2e/agents/set-up';
import { faultsOf, install, pytestRun, residentsOf, turnsOf } from '../hook/support';
import { PRPT } from '../support/prpt';
import { createSandbox } from '../support/sandbox';
import { startModel } from '../support/scripted-model';
import { startTerminal } from '../support/terminal';

const ROUNDS = Number(process.env.ROUNDS ?? 7);
/** Far less than a real model takes. */
const THINKING_MS = { first: 1000, later: 120 };
const asked = process.argv.slice(2);
const orAll = (some, all) => (some.length > 0 ? some : all);
const median = (times) => times.toSorted((one, other) => one - other)[times.length >> 1];

let edits = 0;
const tool = (name, input) => ({ blocks: [{ type: 'tool_use', name, input }] });
const patch = () => `*** Begin Patch\n*** Add File: made/${++edits}.txt\n+new\n*** End Patch`;
const STEPS = {
  'A read': {
    target: 1.3,
    claude: (box) => tool('Read', { file_path: join(box.project, `src/m0/file${edits % 20}.ts`) }),
  },
  'A command that reads': { target: 1.3, both: () => ({ shell: 'cat package.json' }) },
  'An edit': {
    target: 1.5,
    claude: (box) => tool('Write', { file_path: join(box.project, `made/${++edits}.txt`), content: 'new\n' }),
    codex: () => codexScript(`apply_patch(${JSON.stringify(patch())})`),
  },
  'A command that writes': { target: 1.5, both: () => ({ shell: `echo ${++edits} > notes.txt` }) },
  'Passing tests, 20 KB': { target: 1.5, isScript: true, both: (box) => ({ shell: `${box.bin}/pytest -v 0` }) },
  'Failing tests, 20 KB': { target: 1.5, isScript: true, both: (box) => ({ shell: `${box.bin}/pytest -v 1` }) },
};
const ENDS = { plain: 'The end of a turn of edits', scripts: 'The end of a turn with scripts' };
const START = 'Start to first request';
const TARGETS = { [ENDS.plain]: 2, [ENDS.scripts]: 2, [START]: 1.3 };

/** A home of its own, for the shared project. */
async function prepare(kind, agent, project) {
  const [own, model] = [createSandbox({ agents: [agent], git: false }), await startModel()];
  own.useModel(model);
  for (const name of ['.claude.json', '.codex/config.toml'])
    own.write({ [name]: readFileSync(join(own.home, name), 'utf8').replace(own.project, project) }, own.home);
  own.write({ pytest: '#!/bin/sh\ncat "$0.$2"\nexit $2\n' }, own.bin);
  own.write({ 'pytest.0': pytestRun(270), 'pytest.1': pytestRun(270, { failing: true }) }, own.bin);
  chmodSync(join(own.bin, 'pytest'), 0o755);
  const box = { ...own, project };
  if (kind !== 'bare') await install(box, { agents: [agent], approve: true, global: true });
  if (kind === 'empty') writeFileSync(runtimePaths(box.env).sh, '');
  if (kind === 'ours') {
    await execa('node', [PRPT, 'constraints', '--add', RULE], { cwd: project, env: box.env, extendEnv: false });
    box.write({ '.promptpilot/settings.json': '{"compressCodeModeSuccesses": true}' }, box.home);
  }
  return { kind, box, model, times: {}, thread: await WAYS.protocol(box, agent) };
}

/** A step lasts from the model's reply to its next request, and the end from its last reply to the agent's word. */
async function timeTurn({ kind, box, model, thread }, agent, ending, note) {
  const steps = Object.entries(STEPS).flatMap(([name, step]) => {
    const reply = step[agent] ?? step.both;
    return reply && (ending === 'scripts') === Boolean(step.isScript) ? [{ name, reply }] : [];
  });
  let last = null;
  for (const { name, reply } of [...steps, { name: ENDS[ending], reply: () => ({ text: `Done ${++edits}.` }) }]) {
    model.script(async () => {
      if (last) note(last.name, performance.now() - last.at);
      await sleep(last || kind !== 'ours' ? THINKING_MS.later : THINKING_MS.first);
      last = { name, at: performance.now() };
      return reply(box);
    });
  }
  const { at } = await thread.say(`Go on with part ${edits}`);
  note(last.name, at - last.at);
}

async function timeStart({ kind, box, model }, agent, note) {
  const shellArgs = [...ARGS[agent], ...(agent === 'codex' ? ['--no-daemon'] : []), '--', 'Say hello'];
  const startedAt = performance.now();
  model.script(() => {
    note(START, performance.now() - startedAt);
    return { text: 'Greetings.' };
  });
  const terminal = startTerminal({ shellPath: join(box.bin, agent), shellArgs, cwd: box.project }, box.env);
  await terminal.sees(/Greetings\./);
  if (kind === 'ours') await sleep(THINKING_MS.first);
  terminal.dispose();
  await terminal.closed;
}

function peakMegabytes(box) {
  const peaks = residentsOf(box).map((pid) => /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]);
  return Math.round(Math.max(0, ...peaks.map(Number)) / 1024);
}

async function measure(agent, project) {
  const kinds = [];
  for (const kind of ['bare', 'empty', 'ours']) kinds.push(await prepare(kind, agent, project));
  const [bare, empty, ours] = kinds;
  const cells = {};
  try {
    // Interleaved, so that a busy moment slows all alike. The first round pays for the project's first snapshot.
    for (let round = 0; round <= ROUNDS; round++) {
      for (const each of kinds) {
        const note = (name, time) =>
          round > 0 && Object.assign(each.times, { [name]: [...(each.times[name] ?? []), time] });
        for (const ending of Object.keys(ENDS)) {
          await timeTurn(each, agent, ending, note);
          if (each === ours) await sleep(THINKING_MS.first);
        }
        await timeStart(each, agent, note);
      }
    }
    assert.deepEqual(faultsOf(ours.box), []);
    assert.ok(turnsOf(ours.box).some(({ changes }) => changes?.files.length > 0));
    const { toolOutputs } = ours.model.requests.findLast((request) => request.toolOutputs.length > 0);
    for (const output of toolOutputs.slice(-2)) assert.match(output, /PromptPilot shortened/);
    for (const name of Object.keys(bare.times)) {
      const [base, floor, time] = [bare, empty, ours].map(({ times }) => median(times[name]));
      const ratio = (time / base).toFixed(2);
      const shown = ratio > (STEPS[name]?.target ?? TARGETS[name]) ? `**${ratio}**` : ratio;
      cells[name] = `${shown} (${(floor / base).toFixed(2)}; ${base.toFixed(0)} ms)`;
    }
    return { ...cells, "The helper's peak memory": `${peakMegabytes(ours.box)} MB` };
  } finally {
    for (const { thread, model, box } of kinds) {
      await thread.close();
      model.close();
      box.remove();
    }
  }
}

const columns = {};
for (const count of orAll(asked.map(Number).filter(Boolean), [500, 50_000])) {
  const file = (n) => [`src/m${Math.floor(n / 20)}/file${n}.ts`, `export const limit = ${n};\n`];
  const files = { ...Object.fromEntries(Array.from({ length: count }, (_, n) => file(n))), 'package.json': '{}\n' };
  const shared = createSandbox({ files });
  try {
    for (const agent of orAll(
      AGENTS.filter((id) => asked.includes(id)),
      AGENTS,
    ))
      columns[`${agent}, ${count} files`] = await measure(agent, shared.project);
  } finally {
    shared.remove();
  }
}

console.log(`Ours ÷ bare (hooks that do nothing ÷ bare; the bare time), medians of ${ROUNDS}.\n`);
const rows = [...Object.keys(STEPS), ...Object.keys(TARGETS), "The helper's peak memory"].map((name) => [
  name,
  STEPS[name]?.target ?? TARGETS[name] ?? '80 MB',
  ...Object.values(columns).map((column) => column[name] ?? ''),
]);
const head = ['', 'Target', ...Object.keys(columns)];
for (const row of [head, head.map(() => '---'), ...rows]) console.log(`| ${row.join(' | ')} |`);
