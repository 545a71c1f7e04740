// Replays the usage of recorded sessions through the product's rollover rule. It is a simulation: after a rollover the
// work goes on as recorded, so a loss of quality is not measured. docs/figures.md describes the input.
import { readFileSync } from 'node:fs';
import { CARRY_RECORDS, CARRY_TOKENS, rolloverFor } from '../../src/session/rollover-rule';
import { HOUR_MS, MINUTE_MS } from '../../src/text/time';

const READ_AGAIN = [5000, 15_000, 30_000];
const TARGETS = { claude: 16, codex: 20 };
const REREAD_REQUESTS = 3;
const REREAD_OUTPUT = 100;
/** The carry's frame, the labels and file names of one turn, and one older turn's record. */
const FRAME_TOKENS = 150;
const TURN_TOKENS = 30;
const RECORD_TOKENS = 70;

/** In units of the input price. */
const PRICES = {
  claude: { read: 0.1, write: 1.25, write1h: 1.25, output: 5 },
  codex: { read: 0.1, write: 1, write1h: 1, output: 6 },
};

function parse(line) {
  const { agent, requests } = JSON.parse(line);
  return {
    agent,
    requests: requests.map(([gap, input, read, write, write1h, output, userTurn, newContext]) => {
      return { gap, input, read, write, write1h, output, userTurn, newContext, context: input + read + write };
    }),
  };
}

function costOf({ input, read, write, write1h, output }, price) {
  return input + read * price.read + (write - write1h) * price.write + write1h * price.write1h + output * price.output;
}

/** The request with a context that is smaller by `removed`, which comes off the cached part first. */
function without(request, removed) {
  const offRead = Math.min(request.read, removed);
  const offWrite = Math.min(request.write, removed - offRead);
  const write = request.write - offWrite;
  const input = Math.max(0, request.input - (removed - offRead - offWrite));
  return { ...request, read: request.read - offRead, write, write1h: Math.min(request.write1h, write), input };
}

/** The latest turns whole, as far as they fit, and a line for each of some older ones. */
function carryOf(turnSizes) {
  let tokens = 0;
  let older = turnSizes.length;
  while (older > 0 && tokens + turnSizes[older - 1] <= CARRY_TOKENS) tokens += turnSizes[--older];
  // The latest task is never cut.
  if (older > 0 && older === turnSizes.length) tokens = turnSizes[--older];
  return FRAME_TOKENS + tokens + Math.min(older, CARRY_RECORDS) * RECORD_TOKENS;
}

function simulate({ agent, requests }, { price, readAgain, fullCarry }) {
  const [first] = requests;
  const keepsAnHour = requests.some(({ write1h }) => write1h > 0);
  const written = (read, write, output) => {
    return costOf({ input: 0, read, write, write1h: keepsAnHour ? write : 0, output }, price);
  };
  const result = { recorded: 0, cost: 0, carries: [] };
  const turnSizes = [];
  let prompt = 0;
  let removed = 0;
  for (const [index, request] of requests.entries()) {
    const previous = requests[index - 1];
    result.recorded += costOf(request, price);
    // The agent's own compaction, or a context that shrank by itself, ends the gain of an earlier rollover.
    if (request.newContext || request.context - removed < first.context) removed = 0;
    if (request.userTurn && previous) {
      // A prompt is the growth of the context across it, and a turn's last reply the output of its last request.
      turnSizes.push(prompt + previous.output + TURN_TOKENS);
      prompt = request.newContext ? 0 : Math.max(0, request.context - previous.context - previous.output);
    }
    const advice =
      request.userTurn &&
      !request.newContext &&
      rolloverFor({
        agent,
        memory: 'auto',
        rollover: 'offer',
        contextTokens: previous.context - removed,
        lastTurnAt: 0,
        cacheExpiresAt: agent === 'claude' ? (keepsAnHour ? HOUR_MS : 5 * MINUTE_MS) : null,
        now: request.gap * 1000,
      });
    if (!advice || advice.action === 'keep') {
      result.cost += costOf(without(request, removed), price);
      continue;
    }
    const carry = fullCarry ? FRAME_TOKENS + CARRY_TOKENS + CARRY_RECORDS * RECORD_TOKENS : carryOf(turnSizes);
    let context = first.context + carry + prompt;
    result.cost += written(first.read, context - first.read, REREAD_OUTPUT);
    for (let step = 1; step <= REREAD_REQUESTS; step++) {
      const output = step === REREAD_REQUESTS ? request.output : REREAD_OUTPUT;
      result.cost += written(context, readAgain / REREAD_REQUESTS, output);
      context += readAgain / REREAD_REQUESTS;
    }
    removed = request.context - context;
    result.carries.push(carry);
  }
  return result;
}

function row(sessions, options) {
  const results = sessions.map((session) => simulate(session, options));
  const total = (field) => results.reduce((sum, result) => sum + result[field], 0);
  const carries = results.flatMap((result) => result.carries).sort((a, b) => a - b);
  return {
    'bill saved, %': Number((100 * (1 - total('cost') / total('recorded'))).toFixed(1)),
    cheaper: results.filter(({ cost, recorded }) => cost < recorded).length,
    dearer: results.filter(({ cost, recorded }) => cost > recorded).length,
    'worst, %': Math.round(100 * Math.max(...results.map(({ cost, recorded }) => cost / recorded - 1))),
    rollovers: carries.length,
    'median carry': carries[carries.length >> 1],
  };
}

const [path] = process.argv.slice(2);
if (!path) {
  console.error('Usage: npm run bench:context -- <session-usage.jsonl>. docs/figures.md describes the file.');
  process.exit(2);
}
const all = readFileSync(path, 'utf8').trim().split('\n').map(parse);
for (const [agent, price] of Object.entries(PRICES)) {
  const sessions = all.filter((session) => session.agent === agent);
  if (sessions.length === 0) continue;
  const usual = { price, readAgain: 15_000 };
  const variants = [
    ...READ_AGAIN.map((readAgain) => [`${readAgain} read again`, { price, readAgain }]),
    ['15000, and a full carry each time', { ...usual, fullCarry: true }],
    ...(agent === 'claude' ? [['15000, one-hour writes at 2x', { ...usual, price: { ...price, write1h: 2 } }]] : []),
  ];
  console.log(`${agent}: ${sessions.length} sessions, every offer taken. Target at 15000: ${TARGETS[agent]}% saved.`);
  console.table(Object.fromEntries(variants.map(([name, options]) => [name, row(sessions, options)])));
}
