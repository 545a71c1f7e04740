// Scores a normalizer and the guard. Any normalizer but `heuristic` uses your keys or login and spends your quota.
import { cpus } from 'node:os';
import { basename } from 'node:path';
import { parseArgs } from 'node:util';
import { findAgents } from '../../src/agents/installed';
import { findKeys } from '../../src/models/keys';
import { NormalizerName } from '../../src/routing/decision';
import { chooseNormalizer } from '../../src/routing/normalizer';
import { continuesWork, routePrompt } from '../../src/routing/route';
import { fileIndexOf } from '../../src/workspace/file-index';
import { fixture, percentile, readCases, scoreBriefs, scoreRoutes } from '../routing/corpus';
import { requestFor } from '../support/small-model';
import { measureRequestSize } from './request-size';

const { values: options } = parseArgs({
  options: {
    normalizer: { type: 'string', default: 'heuristic' },
    model: { type: 'string' },
    'base-url': { type: 'string' },
    routes: { type: 'string', multiple: true },
    rewrites: { type: 'string', multiple: true },
    'follow-ups': { type: 'string', multiple: true },
    agents: { type: 'boolean', default: false },
    misses: { type: 'boolean', default: false },
  },
});

const { env } = process;
const name = NormalizerName.parse(options.normalizer);
const access =
  name === 'heuristic'
    ? { keys: findKeys({ env: {} }), env: {}, agents: [] }
    : { keys: findKeys({ env }), env, agents: await findAgents(env) };
const normalizer = await chooseNormalizer({ name, model: options.model, baseUrl: options['base-url'] }, access);
if (normalizer.problem) throw new Error(normalizer.problem);
const routing = { normalizer, folder: null, files: null, env, signal: new AbortController().signal };

const share = (part, whole) =>
  whole === 0 ? 'none to check' : `${part} of ${whole} (${((100 * part) / whole).toFixed(1)}%)`;
const row = (figure, measured, target = '') =>
  console.log(`  ${figure.padEnd(36)}${measured.padEnd(24)}${target}`.trimEnd());
const list = (cases, describe) => {
  if (options.misses) for (const each of cases) console.log(`    ${each.id} ${describe(each)}`);
};

async function printRoutes(path) {
  const cases = readCases(path);
  const score = await scoreRoutes(cases, (request) => routePrompt(request, routing));
  console.log(`\n${basename(path)}`);
  row('Route accuracy', share(cases.length - score.wrong.length, cases.length), 'at least 85%');
  row('Needless questions', share(score.needless.length, cases.length), 'at most 2%');
  const labelled = (wanted) => cases.filter(({ route }) => route === wanted).length;
  row('Tasks that lose their brief', share(score.briefsLost.length, labelled('act')));
  row('Vague prompts sent unasked', share(score.unasked.length, labelled('clarify')));
  row('Facts in forwarded text', share(score.factsKept, score.facts), '100%');
  row('Median size of forwarded text', `${score.medianSize.toFixed(2)} x the prompt`, 'at most 2 x');
  const newTasks = cases.filter(({ route, history }) => route === 'act' && !history?.length);
  const hurried = newTasks.filter(({ prompt }) => continuesWork(prompt));
  row('New tasks taken for follow-ups', share(hurried.length, newTasks.length));
  if (normalizer.transport) row('Model calls that failed', share(score.failures.length, cases.length));
  list(score.wrong, ({ prompt, route, decision }) => `${decision.route}, not ${route}: ${JSON.stringify(prompt)}`);
}

async function printFollowUps(path) {
  const cases = readCases(path);
  const unasked = cases.map((each) => ({ ...each, accept: ['act', 'answer', 'passthrough'] }));
  const { needless } = await scoreRoutes(unasked, (request) => routePrompt(request, routing));
  console.log(`\n${basename(path)}`);
  row('Questions', share(needless.length, cases.length), 'none');
  row('Sent without waiting', share(cases.filter(({ prompt }) => continuesWork(prompt)).length, cases.length));
  list(needless, ({ prompt }) => JSON.stringify(prompt));
}

function printBriefs(path) {
  const { faithful, unfaithful, dropped, leftOut, misleading } = scoreBriefs(readCases(path));
  console.log(`\n${basename(path)}`);
  row(
    'Faithful briefs sent',
    share(faithful.length - dropped.length - leftOut.length, faithful.length),
    'at least 90%',
  );
  row('  left out as adding nothing', String(leftOut.length));
  row('Misleading briefs sent', share(misleading.length, unfaithful.length));
  for (const fault of new Set(unfaithful.map((each) => each.fault))) {
    const count = (cases) => cases.filter((each) => each.fault === fault).length;
    row(`  ${fault}`, share(count(misleading), count(unfaithful)));
  }
  list([...misleading, ...dropped], ({ fault, rewrite }) => `${fault ?? 'faithful'}: ${JSON.stringify(rewrite)}`);
}

async function printSpeed() {
  const words =
    'auth cart config dashboard user order search billing api button report login email table test util'.split(' ');
  const word = (index) => words[index % words.length];
  const files = fileIndexOf(
    Array.from({ length: 50_000 }, (_, n) => `packages/${word(n)}/src/${word(n >> 4)}/${word(n >> 8)}-${n}.ts`),
  );
  const offline = { ...routing, files, normalizer: await chooseNormalizer({ name: 'heuristic' }, access) };
  const times = [];
  for (const { prompt, history } of readCases(fixture('routes.jsonl'))) {
    const start = performance.now();
    await routePrompt(requestFor(prompt, { history }), offline);
    times.push(performance.now() - start);
  }
  console.log('\nOffline decision among 50,000 files');
  row('p95', `${percentile(times, 0.95).toFixed(1)} ms`, 'under 30 ms');
  row('Slowest (builds a look-up table)', `${percentile(times, 1).toFixed(1)} ms`);
}

console.log(
  `${normalizer.name}: ${normalizer.description}\nNode ${process.version}, ${cpus().length} x ${cpus()[0]?.model}`,
);
const ownRoutes = normalizer.transport ? ['routes.jsonl'] : ['routes.jsonl', 'more-routes.jsonl'];
for (const path of options.routes ?? ownRoutes.map(fixture)) await printRoutes(path);
for (const path of options['follow-ups'] ?? []) await printFollowUps(path);
for (const path of options.rewrites ?? ['rewrites.jsonl', 'more-rewrites.jsonl'].map(fixture)) printBriefs(path);
await printSpeed();
console.log('\nTokens of a small-model request beyond the prompt, with every part overflowing');
for (const { text, tokens } of measureRequestSize()) row(text, String(tokens), 'at most 1,500');
if (options.agents) {
  console.log('\nA decision on a login with a model that replies at once: live agent / new process');
  for (const { label, live, fresh } of await (await import('./live-routing')).measureLiveRouting())
    row(label, `${live.toFixed(0)} / ${fresh.toFixed(0)} ms = ${(live / fresh).toFixed(2)}`, 'at most 0.2');
}
