import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { stripVTControlCharacters } from 'node:util';

const FIXTURES = fileURLToPath(new URL('fixtures', import.meta.url));

export interface Case {
  name: string;
  command: string;
  exitCode: number;
  family: string;
  verbatim: boolean;
  mustKeep: string[];
  output: string;
}

export function readCorpus(folder = FIXTURES): Case[] {
  return readdirSync(folder)
    .filter((name) => existsSync(join(folder, name, 'case.json')))
    .map((name) => ({
      name,
      ...JSON.parse(readFileSync(join(folder, name, 'case.json'), 'utf8')),
      output: readFileSync(join(folder, name, 'output.txt'), 'utf8'),
    }));
}

const fold = (text: string) => stripVTControlCharacters(text).replace(/\s+/g, ' ').trim();

/** Colour and spacing do not count. A number must be whole, but a short commit hash may start a longer one. */
export function lostFacts(text: string, facts: string[]): string[] {
  const folded = fold(text);
  return facts.filter((fact) => {
    const literal = fold(fact).replace(/[.*+?^${}()|[\]\\]/g, '\\$&');
    const before = /^\d/.test(fact) ? '(?<!\\d)' : '';
    const after = /\d$/.test(fact) && !/^[0-9a-f]{7}$/.test(fact) ? '(?!\\d)' : '';
    return !new RegExp(before + literal + after).test(folded);
  });
}
