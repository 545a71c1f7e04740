// Replays recorded sessions through the product's rollover rule. It is a simulation: after a rollover the work goes on
// as recorded, so a loss of quality is not measured. docs/figures.md describes the input.
import { readFileSync } from 'node:fs';
import { READ_AGAIN_TOKENS } from '../../src/agents/fresh-thread';
import { COMPACTION_TOKENS, countToDrop, mayRollOver } from '../../src/agents/rollover-in-place';
import { CARRY_RECORDS, CARRY_TOKENS, rolloverFor } from '../../src/session/rollover-rule';

const TARGETS = { claude: 20, codex: 30 };
/** What deferring tools takes off Claude Code's first request in `bench:memory`: 15 KB, which is 30% of it. */
const SMALLER_START = { tokens: 5000, share: 0.3 };
/** A larger first request holds a prompt or a resumed thread. */
const LARGEST_START = 45_000;
const REREAD_REQUESTS = 3;
const REREAD_OUTPUT = 100;
const SUMMARY_TOKENS = 4000;
const REQUEST_FRAME_TOKENS = 40;
/** The carry's frame, the labels and file names of one turn, and one older turn's record. */
const FRAME_TOKENS = 150;
const TURN_TOKENS = 30;
const RECORD_TOKENS = 70;
/** Past which size a result or a call's input is shortened, and to what. */
const RESULT = { over: 100, to: 25 };
const INPUT = { over: 500, to: 100 };

/** The kinds of item. */
const [REASONING, READ, WRITE] = [3, 6, 12];
const INPUTS = [4, 5, WRITE];
const RESULTS = [READ, 7, 8, 9, 10];

/** In units of the input price. */
const PRICES = {
  claude: { read: 0.1, write: 1.25, write1h: 2, output: 5 },
  codex: { read: 0.1, write: 1, write1h: 1, output: 6 },
};

function parse(line) {
  const { agent, requests } = JSON.parse(line);
  return {
    agent,
    requests: requests.map(([gap, input, read, write, write1h, output, userTurn, newContext, items]) => {
      return { gap, input, read, write, write1h, output, userTurn, newContext, items, context: input + read + write };
    }),
  };
}

const sum = (list, pick) => list.reduce((total, each) => total + pick(each), 0);

/** The latest turns whole, as far as they fit, and a line for each of some older ones. */
function carryOf(turnSizes) {
  let tokens = 0;
  let older = turnSizes.length;
  while (older > 0 && (tokens === 0 || tokens + turnSizes[older - 1] <= CARRY_TOKENS)) tokens += turnSizes[--older];
  return FRAME_TOKENS + tokens + Math.min(older, CARRY_RECORDS) * RECORD_TOKENS;
}

function gainOf({ kind, size }) {
  const { over, to } = RESULTS.includes(kind) ? RESULT : INPUT;
  return size > over ? size - to : 0;
}

/** What a rollover in place takes out of `live`. The mod cannot see the size of reasoning, so that decides nothing. */
function goneFrom(live, index, isCacheCold) {
  const calls = live.filter(({ kind }) => kind !== REASONING);
  const items = calls.map((item) => ({
    resultTokens: RESULTS.includes(item.kind) ? item.size : 0,
    gain: gainOf(item),
    isUnseen: item.request >= index - 1,
  }));
  const old = new Set(calls.slice(0, countToDrop(items, isCacheCold)));
  return old.size === 0 ? [] : live.filter((item) => item.kind === REASONING || old.has(item));
}

function simulate(
  { agent, requests },
  { inPlace = false, compacts = false, dropsRest = false, defersTools = false, readAgain = READ_AGAIN_TOKENS },
) {
  const price = PRICES[agent];
  const [first] = requests;
  const keepsAnHour = agent === 'codex' || requests.some(({ write1h }) => write1h > 0);
  const cacheSeconds = keepsAnHour ? 3600 : 300;
  const usualWrite = keepsAnHour ? price.write1h : price.write;
  const start = Math.min(first.context, LARGEST_START);
  const smaller = defersTools ? Math.min(SMALLER_START.share, SMALLER_START.tokens / start) : 0;
  const trimmed = smaller * start;
  const result = { recorded: 0, cost: 0, fresh: 0, inMidTurn: 0 };
  const turnSizes = [];
  /** The items that are in the context, and the size of each file that has left it. */
  let [live, lost] = [[], new Map()];
  let [prompt, removed, before, lastCut] = [0, 0, 0, Number.NEGATIVE_INFINITY];

  for (const [index, request] of requests.entries()) {
    const { gap, input, read, write, write1h, output, userTurn, newContext, context: recorded } = request;
    const previous = requests[index - 1];
    const written = write > 0 ? ((write - write1h) * price.write + write1h * price.write1h) / write : usualWrite;
    result.recorded += input + read * price.read + write * written + output * price.output;
    // What the agent dropped by itself is no gain of ours.
    const shrunk = newContext ? 0 : Math.max(0, previous.context - recorded);
    if (removed > trimmed) removed = Math.max(trimmed, removed - shrunk);
    if (newContext || recorded - removed < Math.min(start, recorded) - trimmed) {
      [removed, live, lost] = [trimmed, [], new Map()];
    }
    let context = recorded - removed;
    let cached = Math.min(context, Math.max(read - removed, Math.min(read, start) * (1 - smaller)));
    if (userTurn && previous) {
      // A prompt is the growth of the context across it, and a turn's last reply the output of its last request.
      turnSizes.push(prompt + previous.output + TURN_TOKENS);
      prompt = newContext ? 0 : Math.max(0, recorded - previous.context - previous.output);
    }

    /** Each is one more request, and the files that it reads. */
    let rereads = [];
    function beginAnew(tokens, stillCached) {
      [context, cached, live, lost] = [tokens, stillCached * (1 - smaller), [], new Map()];
      rereads = Array(REREAD_REQUESTS).fill([{ size: readAgain / REREAD_REQUESTS, file: 0 }]);
    }
    const times = { lastTurnAt: 0, cacheExpiresAt: cacheSeconds * 1000 + 1, now: gap * 1000 };
    const advice = rolloverFor({ agent, memory: 'auto', rollover: 'auto', contextTokens: before, ...times });
    if (userTurn && !newContext && advice.action === 'take') {
      beginAnew(first.context - trimmed + carryOf(turnSizes) + prompt, first.read);
      result.fresh++;
    } else if (compacts && !newContext && context > COMPACTION_TOKENS) {
      result.cost += cached * price.read + (context - cached) * usualWrite + SUMMARY_TOKENS * price.output;
      beginAnew(start - trimmed + SUMMARY_TOKENS, Math.min(first.read, start));
      result.inMidTurn++;
    } else if (inPlace && !newContext && mayRollOver({ tokens: before, requestsSinceRollover: index - lastCut })) {
      const gone = goneFrom(live, index, advice.isCacheWarm === false);
      const saving = (item) => (item.kind === REASONING ? item.size : gainOf(item));
      if (gone.length > 0) {
        cached = Math.min(cached, gone.find(saving).position);
        context -= sum(gone, saving);
        live = live.filter((item) => !gone.includes(item));
        for (const item of live)
          item.position -= sum(gone, (each) => (each.position < item.position ? saving(each) : 0));
        const holdsFile = ({ kind, file }) => file && (kind === READ || kind === WRITE);
        const kept = new Set(live.filter(holdsFile).map(({ file }) => file));
        for (const { file, size } of gone.filter((item) => holdsFile(item) && saving(item) && !kept.has(item.file))) {
          lost.set(file, Math.max(lost.get(file) ?? 0, size));
        }
        lastCut = index;
        result.inMidTurn++;
      }
    }

    const needed = request.items.flatMap(([, , file]) => {
      const size = lost.get(file);
      return lost.delete(file) ? { size, file } : [];
    });
    for (const files of needed.length > 0 ? [...rereads, needed] : rereads) {
      result.cost += cached * price.read + (context - cached) * usualWrite + REREAD_OUTPUT * price.output;
      cached = context;
      for (const { size, file } of files) {
        live.push({ kind: READ, size, file, position: context, request: index - 1 });
        context += size;
      }
    }
    const plain = Math.min(input, context - cached);
    result.cost += cached * price.read + plain + (context - cached - plain) * written + output * price.output;
    [removed, before] = [recorded - context, context];
    let position = context;
    for (const [kind, size, file] of request.items) {
      if ([REASONING, ...INPUTS, ...RESULTS].includes(kind)) live.push({ kind, size, file, position, request: index });
      position += size;
    }
    const rest = (requests[index + 1]?.context ?? 0) - recorded - (position - context) - REQUEST_FRAME_TOKENS;
    if (dropsRest && rest > 0) live.push({ kind: REASONING, size: rest, file: 0, position, request: index });
  }
  return result;
}

function row(sessions, options) {
  const results = sessions.map((session) => simulate(session, options));
  const total = (field) => sum(results, (result) => result[field]);
  return {
    'bill saved, %': Number((100 * (1 - total('cost') / total('recorded'))).toFixed(1)),
    cheaper: results.filter(({ cost, recorded }) => cost < recorded - 1).length,
    dearer: results.filter(({ cost, recorded }) => cost > recorded + 1).length,
    'worst, %': Math.round(100 * Math.max(...results.map(({ cost, recorded }) => cost / recorded - 1))),
    'fresh threads': total('fresh'),
    'in mid-turn': total('inMidTurn'),
  };
}

const RULES = { claude: { inPlace: true, defersTools: true }, codex: { compacts: true } };

const [path] = process.argv.slice(2);
if (!path) {
  console.error('Usage: npm run bench:context -- <session-items.jsonl>. docs/figures.md describes the file.');
  process.exit(2);
}
const all = readFileSync(path, 'utf8').trim().split('\n').map(parse);
for (const [agent, rule] of Object.entries(RULES)) {
  const sessions = all.filter((session) => session.agent === agent);
  if (sessions.length === 0) continue;
  const variants = {
    'Fresh threads alone': {},
    ...(rule.defersTools && { 'The rule, with the start as it was': { ...rule, defersTools: false } }),
    'The rule': rule,
    ...(rule.inPlace && { 'The rule, if growth that no item explains goes too': { ...rule, dropsRest: true } }),
    'The rule, 5,000 read again': { ...rule, readAgain: 5000 },
    'The rule, 30,000 read again': { ...rule, readAgain: 30_000 },
  };
  console.log(
    `${agent}: ${sessions.length} sessions, with rollover: auto. Target for the rule: ${TARGETS[agent]}% saved.`,
  );
  console.table(Object.fromEntries(Object.entries(variants).map(([name, options]) => [name, row(sessions, options)])));
}
