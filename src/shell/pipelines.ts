// A command line as a flat list of pipelines, for those who ask only whose output it prints.
import { type Command, parseShell, type Script } from './parse';

/** One program of a pipeline, with quotes removed and redirections set apart. */
export interface Stage {
  words: string[];
  /** Standard input comes from a file. */
  readsFile: boolean;
  /** Standard output goes to a file. */
  writesFile: boolean;
}

const SYNTAX = '|;&<>()\'"\\\n\t\r#`';

export function pipelinesOf(commandLine: string): Stage[][] {
  // Most commands are only words, and compiling the parser's patterns is a noticeable part of the hook's time.
  if (![...SYNTAX].some((character) => commandLine.includes(character))) {
    const words = commandLine.split(' ').filter(Boolean);
    return words.length > 0 ? [[{ words, readsFile: false, writesFile: false }]] : [];
  }
  return flatten(parseShell(commandLine).script);
}

function flatten(script: Script): Stage[][] {
  return script.flatMap(({ commands }) => {
    const stages = commands.filter(({ words }) => words.length > 0).map(stageOf);
    const inSubshells = commands.flatMap(({ subshell }) => flatten(subshell ?? []));
    return stages.length > 0 ? [...inSubshells, stages] : inSubshells;
  });
}

function stageOf({ words, redirections }: Command): Stage {
  return {
    words: words.map(({ text }) => text),
    readsFile: redirections.some(({ operator }) => operator === '<'),
    writesFile: redirections.some(
      ({ operator, target }) => /^[1&]?>>?$/.test(operator) && !target.text.startsWith('/dev/std'),
    ),
  };
}
