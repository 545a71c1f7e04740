// The same 15 turns through `prpt` and the real `codex`, in each memory mode, and one long turn on each real agent.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { execa } from 'execa';
import { formatHandoff } from '../../src/session/handoff/format';
import { parseHandoff } from '../../src/session/handoff/parse';
import { emptySession } from '../../src/session/session';
import { freshContext } from '../../src/session/thread-size';
import { partFiles, readParts, scriptTurn, sourceFile, withUsage } from '../e2e/agents/long-turn';
import { withTurn } from '../session/turns';
import { ALLOWED, OFFLINE, prpt } from '../support/prpt';
import { createSandbox, repositoryRoot } from '../support/sandbox';
import { startModel } from '../support/scripted-model';

const TURNS = 15;
const READS_PER_TURN = 4;
const FILE_BYTES = 8000;
const LONG_TURN_STEPS = 60;
const CACHED_PRICE = 0.1;

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const kilobytes = (bytes) => `${(bytes / 1000).toFixed(1)} KB`;
const percent = (share) => `${(share * 100).toFixed(1)}%`;

/** The requests of each turn. */
async function runChain(memory) {
  const modules = Array.from({ length: TURNS }, (_, turn) =>
    Array.from({ length: READS_PER_TURN }, (_, read) => `module${turn + 1}_part${read + 1}`),
  );
  const files = Object.fromEntries(modules.flat().map((name) => [`src/${name}.ts`, sourceFile(name)]));
  const sandbox = createSandbox({ agents: ['codex'], files });
  const model = await startModel();
  try {
    sandbox.useModel(model);
    const turns = [];
    for (const names of modules) {
      const reply = `I read ${names.join(', ')}. Every constant is exported once and none is duplicated.`;
      const replies = [...names.map((name) => ({ shell: `cat src/${name}.ts` })), { text: reply }];
      model.script(...replies.map((each) => withUsage('codex', each)));
      const rule = turns.length === 0 ? ' Keep the public API.' : '';
      const prompt = `Check src/${names[0]}.ts and the three parts after it for duplicated constants, and list any that you find.${rule}`;
      const args = ['--tool', 'codex', '--normalizer', 'heuristic', '--auto', '--memory', memory];
      const options = { cwd: sandbox.project, env: sandbox.env, extendEnv: false, input: '' };
      await execa(process.execPath, [join(repositoryRoot, 'dist', 'prpt.cjs'), ...args, prompt], options);
      const requests = model.requests.splice(0);
      assert.equal(requests.length, READS_PER_TURN + 1);
      const output = requests.at(-1).toolOutputs.at(-1);
      assert.ok(output.length >= FILE_BYTES, output);
      turns.push(requests);
    }
    return turns;
  } finally {
    model.close();
    sandbox.remove();
  }
}

function sharedPrefix(first, second) {
  let length = 0;
  while (length < first.length && first[length] === second[length]) length++;
  return length;
}

/** A provider can cache the start of a request's input as far as it repeats the previous request's. */
function measure(turns) {
  const requests = turns.flat();
  // Items get new ids in each thread, and the model does not read those.
  const withoutIds = (key, value) => (key === 'id' || key === 'cache_control' ? undefined : value);
  const inputs = requests.map(({ body }) =>
    Buffer.from(
      JSON.stringify([body.tools, body.instructions ?? body.system, body.input ?? body.messages], withoutIds),
    ),
  );
  const repeated = inputs.map((input, index) => (index === 0 ? 0 : sharedPrefix(inputs[index - 1], input)));
  const keys = requests.map(({ body }) => body.prompt_cache_key);
  const bytesOf = ({ raw }) => Buffer.byteLength(raw);
  return {
    first: bytesOf(turns[0][0]),
    last: bytesOf(turns.at(-1)[0]),
    total: sum(requests.map(bytesOf)),
    threads: new Set(keys).size,
    largest: Math.max(...requests.map(bytesOf)),
    input: sum(inputs.map((input) => input.length)),
    anyThread: sum(repeated),
    sameThread: sum(repeated.filter((_, index) => keys[index] === keys[index - 1])),
  };
}

async function compareChains() {
  const bounded = measure(await runChain('bounded'));
  const auto = measure(await runChain('auto'));
  const native = measure(await runChain('native'));
  const row = (show) => ({ bounded: show(bounded), auto: show(auto), native: show(native) });
  console.table({
    'First request of turn 1': row(({ first }) => kilobytes(first)),
    [`First request of turn ${TURNS}`]: row(({ last }) => kilobytes(last)),
    'Largest request': row(({ largest }) => kilobytes(largest)),
    Threads: row(({ threads }) => threads),
    'All requests': row(({ total }) => kilobytes(total)),
    'Cacheable within a thread': row(({ sameThread, input }) => percent(sameThread / input)),
    'Cacheable across threads too': row(({ anyThread, input }) => percent(anyThread / input)),
  });
  const price = (chain, cached) => chain.input - chain[cached] * (1 - CACHED_PRICE);
  for (const [name, chain] of Object.entries({ Bounded: bounded, Auto: auto })) {
    const gain = (cached) => (price(native, cached) / price(chain, cached)).toFixed(1);
    console.log(
      `${name} sends ${(native.total / chain.total).toFixed(2)} times fewer bytes than native${name === 'Bounded' ? ' (target: 4)' : ''}. With cached input at a ` +
        `tenth of the price, the gain is ${gain('sameThread')} to ${gain('anyThread')} times.`,
    );
  }
  console.log(
    `Bounded starts turn ${TURNS} ${percent(bounded.last / bounded.first - 1)} larger than turn 1 (target: 10%).`,
  );
}

const BARE = {
  claude: ['--permission-mode=manual', '--allowedTools=Bash', '--print'],
  codex: ['exec', '-s', 'workspace-write', '-'],
};

async function runLongTurn(agent, isBare) {
  const sandbox = createSandbox({ agents: [agent], files: partFiles(LONG_TURN_STEPS) });
  const model = await startModel();
  try {
    sandbox.useModel(model);
    sandbox.write({ '.promptpilot/settings.json': '{"rollover": "auto"}' }, sandbox.home);
    scriptTurn(model, agent, [...readParts(agent, 1, LONG_TURN_STEPS), { text: 'No duplicates.' }]);
    const input = 'Check every part in src for duplicated constants. Keep the public API.';
    const options = { cwd: sandbox.project, env: sandbox.env, extendEnv: false, input };
    await (isBare
      ? execa(join(sandbox.bin, agent), BARE[agent], options)
      : prpt(sandbox, [...ALLOWED[agent], ...OFFLINE, input]));
    assert.match(model.requests.at(-1).toolOutputs.at(-1), new RegExp(`part${LONG_TURN_STEPS}_200 `));
    const sizes = model.requests.map(({ raw }) => Buffer.byteLength(raw));
    return { ...measure([model.requests]), final: sizes.at(-1) };
  } finally {
    model.close();
    sandbox.remove();
  }
}

async function compareLongTurns() {
  for (const agent of Object.keys(BARE)) {
    const [bare, ours] = [await runLongTurn(agent, true), await runLongTurn(agent, false)];
    const sizes = (pick) => ({
      bare: kilobytes(pick(bare)),
      ours: kilobytes(pick(ours)),
      share: percent(pick(ours) / pick(bare)),
    });
    console.log(`${agent}: one turn of ${LONG_TURN_STEPS} steps. Target for the last request: under half.`);
    console.table({
      'First request': sizes(({ first }) => first),
      'Largest request': sizes(({ largest }) => largest),
      'Last request': sizes(({ final }) => final),
      'All requests': sizes(({ total }) => total),
      Cacheable: { bare: percent(bare.sameThread / bare.input), ours: percent(ours.sameThread / ours.input) },
      'With cached input at a tenth': sizes(({ input, sameThread }) => input - sameThread * (1 - CACHED_PRICE)),
    });
  }
}

function longSession() {
  const readExchange = (id) => ({
    prompt: `Merge the duplicated constants in src/${id}.ts. `.repeat(5),
    steering: [],
    reply: `I merged three constants in src/${id}.ts, and the tests pass. `.repeat(20),
    isTask: true,
  });
  let session = emptySession();
  const rows = {};
  for (let turn = 1; turn <= 1000; turn++) {
    const name = `module${String(turn).padStart(4, '0')}`;
    session = withTurn(session, `Merge the duplicates in ${name}`, { turnId: name, files: [`src/${name}.ts`] });
    if (turn !== 50 && turn !== 1000) continue;
    const carried = freshContext(session, readExchange);
    rows[`Turn ${turn}`] = { 'carried bytes': carried.length, 'stored bytes': JSON.stringify(session).length };
  }
  console.table(rows);
}

function largeHandoffs() {
  const entry = '- Match suppliers on their tax id first, and then on a normalised name\n';
  const rows = [30_000, 1_000_000].map((bytes) => {
    const started = performance.now();
    const { handoff } = parseHandoff(`## Goal\nShip it\n## Decisions\n${entry.repeat(bytes / entry.length)}`);
    const read = performance.now();
    formatHandoff(handoff);
    const times = { 'read ms': Math.round(read - started), 'write ms': Math.round(performance.now() - read) };
    return [`Handoff of ${kilobytes(bytes)}`, { ...times, 'process MB': process.memoryUsage().rss >> 20 }];
  });
  console.table(Object.fromEntries(rows));
}

if (!process.argv.includes('--long-turn')) {
  largeHandoffs();
  longSession();
  await compareChains();
}
await compareLongTurns();
