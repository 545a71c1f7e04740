// Scores the offline constraint rules on the corpora given as arguments, or on the repository's own, and times them.
import { cpus } from 'node:os';
import { basename, join } from 'node:path';
import { parseArgs } from 'node:util';
import { breachesOf } from '../../src/constraints/check';
import { readPrompt } from '../../src/constraints/read';
import { scoreCorpus } from '../constraints/score';
import { added } from '../constraints/typed';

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

const repeated = (count, line) => Array.from({ length: count }, (_, index) => line(index));
const standing = repeated(150, (index) =>
  added(index % 2 ? `Never edit lib/f${index}.ts` : `Never run \`make job${index}\``),
);
const reading = (clauses) => {
  const prompt = clauses.join(' ');
  return () => readPrompt(prompt, { standing, turnId: null, folder: '' });
};
const call = { kind: 'shell', command: 'cd src && npm test > out.log 2>&1' } as const;
const TIMED = {
  'A short prompt': reading(['Fix the login test, and never touch package.json.']),
  '5,000 "don\'t" clauses': reading(repeated(5000, (index) => `don't touch src/f${index}.ts.`)),
  '1 MB of them': reading(repeated(37_500, (index) => `don't touch src/f${index}.ts.`)),
  '1 MB of requests': reading(repeated(50_000, (index) => `edit src/f${index}.ts.`)),
  'One shell call': () =>
    breachesOf(call, standing, { root: import.meta.dirname, cwd: import.meta.dirname, env: process.env }),
};

console.log(`With ${standing.length} constraints standing, median of 9, on ${cpus()[0]?.model}`);
for (const [name, run] of Object.entries(TIMED)) {
  const times = repeated(9, () => {
    const started = performance.now();
    run();
    return performance.now() - started;
  });
  console.log(`  ${name.padEnd(28)}${times.sort((first, second) => first - second)[4].toFixed(1)} ms`);
}
