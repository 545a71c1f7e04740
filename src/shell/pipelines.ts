/** One program of a pipeline, with quotes removed and redirections set apart. */
export interface Stage {
  words: string[];
  /** Standard input comes from a file. */
  readsFile: boolean;
  /** Standard output goes to a file. */
  writesFile: boolean;
}

const TOKEN =
  /(?<redirect>[\d&]?(?:<<<|<<-?|>>|[<>])&?)|(?<operator>&&|\|\||\|&|[|;&\n()])|(?<word>(?:\$\([^()]{0,2000}\)|'[^']*'?|"(?:[^"\\]|\\[\s\S])*"?|\\[\s\S]|[^\s|;&<>()'"\\])+)/g;
const SYNTAX = '|;&<>()\'"\\\n\t\r';
const QUOTED = /'([^']*)'?|"((?:[^"\\]|\\[\s\S])*)"?|\\\n/g;

/** How far to follow a shell that is started by a shell. */
export const MAX_NESTING = 4;

const newStage = (): Stage => ({ words: [], readsFile: false, writesFile: false });

/** Splits a command line into pipelines. It expands nothing and accepts anything: the result only names programs. */
export function pipelinesOf(command: string): Stage[][] {
  // Most commands are only words, and compiling TOKEN is a noticeable part of the hook's time.
  if (![...SYNTAX].some((character) => command.includes(character))) {
    const words = command.split(' ').filter(Boolean);
    return words.length > 0 ? [[{ ...newStage(), words }]] : [];
  }
  let stage = newStage();
  const pipelines = [[stage]];
  let redirection: string | undefined;
  let hereDocumentEnd: string | undefined;
  const tokens = new RegExp(TOKEN);
  for (let token = tokens.exec(command); token; token = tokens.exec(command)) {
    const { redirect, operator, word } = token.groups ?? {};
    if (word !== undefined) {
      const text = word.includes('"') || word.includes("'") ? word.replace(QUOTED, '$1$2') : word;
      if (redirection === '<<' || redirection === '<<-') hereDocumentEnd = text;
      else if (redirection === '<') stage.readsFile = true;
      else if (redirection) stage.writesFile ||= /^[1&]?>>?$/.test(redirection) && !text.startsWith('/dev/std');
      else if (word !== '\\\n') stage.words.push(text);
    } else if (operator === '|' || operator === '|&') {
      stage = newStage();
      pipelines.at(-1)?.push(stage);
    } else if (operator) {
      if (operator === '\n' && hereDocumentEnd !== undefined) {
        tokens.lastIndex = afterLine(command, hereDocumentEnd, tokens.lastIndex);
        hereDocumentEnd = undefined;
      }
      // A pipe may end a line.
      if (stage.words.length > 0) {
        stage = newStage();
        pipelines.push([stage]);
      }
    }
    redirection = redirect;
  }
  return pipelines.map((stages) => stages.filter(({ words }) => words.length > 0)).filter(({ length }) => length > 0);
}

function afterLine(text: string, wanted: string, from: number): number {
  for (let start = from, end = text.indexOf('\n', start); end >= 0; start = end + 1, end = text.indexOf('\n', start)) {
    if (text.slice(start, end).trim() === wanted) return end + 1;
  }
  return text.length;
}
