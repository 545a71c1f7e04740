// The command that a rule names, as in "never run terraform apply" or "don't push".
import { wordSet } from '../text/cues';
import type { Word } from './words';

export interface TypedCommand {
  commands: string[];
  /** How many words it took. */
  length: number;
}

/** Programs whose names are not everyday words, so that "use" or "run" before one can only mean the program. */
const PROGRAMS = wordSet(`
  git gh npm npx pnpm yarn bun pip pip3 uv poetry conda cargo mvn gradle docker docker-compose kubectl helm terraform
  aws gcloud sudo rm sed curl wget ssh psql brew apt apt-get pytest
`);
const SUBCOMMANDS = wordSet(`
  init install add apply deploy destroy migrate reset push publish release up down sync update upgrade seed build clean
  run db test generate
`);
const GIT_VERBS = /^(force[- ]?)?(commit|push|rebase|amend|stash)(?:t?ing)?$/;
const SCRIPT = /^\.\/\S+$|\.(?:sh|ps1|bat|py|[cm]?js|ts|rb)$/;
const BRANCH = /^(?:main|master|develop|dev|trunk|staging|production|prod)$/;
const MAX_WORDS = 6;

/** "Commit", "force push", "push to main". */
export function gitVerbAt(words: Word[]): TypedCommand | null {
  const keys = words.slice(0, MAX_WORDS).map(({ key }) => key);
  let length = keys[0] === 'force' ? 2 : 1;
  const [, force, verb] = GIT_VERBS.exec(keys.slice(0, length).join(' ')) ?? [];
  if (!verb) return null;
  let target = '';
  const place = /^(?:(?:directly|straight) )?(?:to|a|en|auf|sur|su|na|в) (?:the )?(\S+)(?: branch)?/.exec(
    keys.slice(length).join(' '),
  );
  if (verb === 'push' && place && BRANCH.test(place[1] ?? '')) {
    target = ` ${place[1]}`;
    length += place[0].split(' ').length;
  }
  const command = verb === 'amend' ? 'git commit --amend' : `git ${verb}${target}`;
  return { commands: force ? [`${command} --force`, `${command} -f`] : [command], length };
}

/** The command that the words open with. `isRun` says that the verb before them was "run" and not "use". */
export function commandAt(words: Word[], isRun: boolean): TypedCommand | null {
  const [first] = words;
  if (!first) return null;
  const parts = first.quote ? first.text.trim().split(/\s+/) : unquotedParts(words);
  const [program = '', second = ''] = parts;
  const hasArguments = SUBCOMMANDS.has(second.split(':')[0] ?? '') || second.startsWith('-');
  const isCommand = PROGRAMS.has(program.toLowerCase())
    ? isRun || first.quote || second === '' || hasArguments || program === 'git'
    : isRun && /^[\w./-]+$/.test(program) && (first.quote === '`' || hasArguments || SCRIPT.test(program));
  return isCommand ? { commands: [parts.join(' ')], length: first.quote ? 1 : parts.length } : null;
}

/** Up to the first word of the sentence around it. */
function unquotedParts(words: Word[]): string[] {
  const isPart = ({ text, key, role, quote }: Word): boolean =>
    !quote && /^[!-~]+$/.test(text) && (role === null || SUBCOMMANDS.has(key)) && !/^(?:on|at|with|from)$/.test(key);
  const end = words.findIndex((word) => !isPart(word));
  return words.slice(0, Math.min(end < 0 ? words.length : end, MAX_WORDS)).map(({ text }) => text);
}
