// The commands that a rule names, as in "never run terraform apply" or "don't push".
import { wordSet } from '../text/cues';
import { has, type Word, without } from './words';

/** Programs whose names are not everyday words, so that a rule about one can only mean the program. */
const PROGRAMS = wordSet(`
  git gh npm npx pnpm yarn bun pip pip3 uv poetry conda cargo mvn gradle docker docker-compose kubectl helm terraform
  aws gcloud sudo rm sed curl wget ssh psql brew apt apt-get pytest
`);
const ARGUMENT =
  /^(?:-|(?:init|install|add|apply|deploy|destroy|migrate|reset|push|publish|release|update|seed|build|clean|run|db|test)\b)/;
const SCRIPT = /^\.\/\S+$|\.(?:sh|ps1|bat|py|[cm]?js|ts|rb)$/;
const GIT_VERB =
  /^(?<force>force[- ]?)?(?<verb>commit|push|rebase|amend|stash)(?:t?ing)?(?:(?<=push|pushing)(?: directly| straight)? (?:to|a|en|auf|sur|su|na|в)(?: the)? (?<branch>main|master|develop|staging|production|origin)(?: branch)?)?(?= |$)/;
const MAX_WORDS = 6;

/** The same words, with each command that follows a negation or a verb of running as one word. */
export function withCommands(words: Word[]): Word[] {
  const result: Word[] = [];
  for (let at = 0; at < words.length; ) {
    const before = without(result, 'filler', 'or', 'pause', 'command', 'fromNowOn', 'forNow').slice(-1);
    const isRun = has(before, 'run') && !/^(?:us|call|do$)/.test(before[0]?.key ?? '');
    const rest = words.slice(at, at + MAX_WORDS);
    const found = has(before, 'run', 'not', 'never') ? (gitVerbAt(rest) ?? commandAt(rest, isRun)) : null;
    result.push(found ? { text: found.command, key: rest[0]?.key ?? '', role: 'command' } : (rest[0] as Word));
    at += found ? found.length + Number(/^(?:script|command)s?$/.test(rest[found.length]?.key ?? '')) : 1;
  }
  return result;
}

/** "Commit", "force push", "push to main". */
function gitVerbAt(words: Word[]): { command: string; length: number } | null {
  const found = GIT_VERB.exec(words.map(({ key }) => key.replaceAll(' ', '_')).join(' '));
  if (!found) return null;
  const { force, verb, branch } = found.groups ?? {};
  const parts = ['git', verb === 'amend' ? 'commit --amend' : verb, branch, force && '--force'];
  return { command: parts.filter(Boolean).join(' '), length: found[0].split(' ').length };
}

/** An unknown program counts only after "run", and with backticks, a usual argument or a script's name. */
function commandAt(words: Word[], isRun: boolean): { command: string; length: number } | null {
  const isPart = ({ text, role, quote }: Word): boolean =>
    !quote &&
    /^(?!(?:on|at|with|from|script|command)s?$)[!-~]+$/.test(text) &&
    (/unknown|path|verb|change/.test(role) || (role !== 'pause' && ARGUMENT.test(text)));
  const quote = words[0]?.quote;
  const end = words.findIndex((word) => !isPart(word));
  const typed = words.slice(0, quote ? 1 : end < 0 ? undefined : end);
  const command = typed.map(({ text }) => text.trim()).join(' ');
  const [program = '', second = ''] = command.split(/\s+/);
  const isCommand = PROGRAMS.has(program.toLowerCase())
    ? isRun || quote || second === '' || ARGUMENT.test(second) || program === 'git'
    : isRun && /^[\w./-]+$/.test(program) && (quote === '`' || ARGUMENT.test(second) || SCRIPT.test(program));
  return isCommand ? { command, length: typed.length } : null;
}
