// Scores the offline constraint rules on the corpora given as arguments, or on the repository's own, and times them.
import { cpus } from 'node:os';
import { basename, join } from 'node:path';
import { parseArgs } from 'node:util';
import { readPrompt } from '../../src/constraints/read';
import { scoreCorpus } from '../constraints/score';

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: { misses: { type: 'boolean', default: false } },
});
const OWN_CORPUS = join(import.meta.dirname, '..', 'constraints', 'fixtures', 'prompts.jsonl');

function row(figure, part, whole, target, cases) {
  const share = whole === 0 ? 'none to check' : `${part} of ${whole} (${((100 * part) / whole).toFixed(1)}%)`;
  console.log(`  ${figure.padEnd(28)}${share.padEnd(24)}${target}`);
  if (!options.misses) return;
  for (const { quote, prompt } of cases) console.log(`    ${JSON.stringify(quote)} in ${JSON.stringify(prompt)}`);
}

for (const path of positionals.length > 0 ? positionals : [OWN_CORPUS]) {
  const { prompts, adopted, explicit, wrong, missed, offers } = scoreCorpus(path);
  console.log(basename(path));
  row('Adopted, and right', adopted - wrong.length, adopted, 'at least 95%', wrong);
  row('Explicit, and found', explicit - missed.length, explicit, 'at least 85%', missed);
  row('Prompts with an offer', offers.length, prompts, 'at most 20%', offers);
}

const clauses = Array.from({ length: 40_000 }, (_, index) => `don't touch src/f${index}.ts.`).join(' ');
const started = performance.now();
readPrompt(clauses, { standing: [], turnId: null, folder: '' });
const size = (clauses.length / 1e6).toFixed(1);
console.log(`${size} MB of "don't" clauses: ${Math.round(performance.now() - started)} ms on ${cpus()[0]?.model}`);
