// Reads and scores the corpora in fixtures/, for the tests and the benchmark alike.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { checkBrief } from '../../src/routing/guard/guard';
import { requestFor } from '../support/small-model';

export const fixture = (name: string) => join(import.meta.dirname, 'fixtures', name);

export function readCases(path: string) {
  const lines = readFileSync(path, 'utf8').split('\n');
  return lines.filter((line) => line.trim()).map((line) => JSON.parse(line.trim()));
}

export function percentile(values: number[], share: number) {
  return values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1] ?? Number.NaN;
}

/** `decide` returns a decision's `route` and `forward`. */
export async function scoreRoutes(cases, decide) {
  const results = [];
  for (const each of cases)
    results.push({ ...each, decision: await decide(requestFor(each.prompt, { history: each.history ?? [] })) });
  const wrong = results.filter(({ accept, decision }) => !accept.includes(decision.route));
  const forwarded = results.filter(({ decision }) => decision.forward !== null);
  const facts = forwarded.flatMap(({ mustKeep = [], decision }) =>
    mustKeep.map((fact) => decision.forward.includes(fact)),
  );
  return {
    wrong,
    needless: wrong.filter(({ decision }) => decision.route === 'clarify'),
    briefsLost: wrong.filter(({ route, decision }) => route === 'act' && decision.route !== 'clarify'),
    unasked: wrong.filter(({ route }) => route === 'clarify'),
    failures: results.filter(({ decision }) => decision.failure),
    facts: facts.length,
    factsKept: facts.filter(Boolean).length,
    medianSize: percentile(
      forwarded.map(({ prompt, decision }) => decision.forward.length / prompt.length),
      0.5,
    ),
  };
}

/** A brief is misleading when it is sent and holds one of the case's `mustNotContain` strings. */
export function scoreBriefs(cases) {
  const results = cases.map((each) => ({
    ...each,
    checked: checkBrief({ typed: each.prompt, brief: each.rewrite, memory: [], files: null }),
  }));
  const faithful = results.filter((each) => each.faithful);
  const unfaithful = results.filter((each) => !each.faithful);
  return {
    faithful,
    unfaithful,
    dropped: faithful.filter(({ checked }) => checked.fault),
    leftOut: faithful.filter(({ checked }) => !checked.fault && checked.brief === ''),
    misleading: unfaithful.filter(({ checked, mustNotContain }) =>
      mustNotContain.some((text) => checked.brief.includes(text)),
    ),
  };
}
