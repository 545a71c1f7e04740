import { MAX_NESTING } from '../../shell/parse';
import { pipelinesOf, type Stage } from '../../shell/pipelines';
import {
  ARCHIVER,
  DATA_TOOL,
  DATA_VERB,
  FETCHER,
  fromProgram,
  HOUSEKEEPER,
  INTERPRETER,
  LISTER,
  PASSES_ON,
  programOf,
  READER,
  RESHAPER,
  SEARCHER,
  SERVICE_CLIENT,
  SHELL,
  WORK_VERB,
  WRAPPER,
} from './programs';
import { isRunner } from './selection';

/** What a command line asks for. When it asks for several things, the earliest in this list decides. */
const PURPOSES = [
  'file-read',
  'exact-data',
  'filtered',
  'unsure',
  'search',
  'history',
  'run',
  'listing',
  'housekeeping',
] as const;
export type Purpose = (typeof PURPOSES)[number];

interface Request {
  purpose: Purpose;
  searchTerms: string[];
}

const SAVED_OUTPUT = /outputs[\\/]+[0-9a-z]+-[0-9a-z]+(?:\.\w+)?\.txt/;
const SCRIPT_READS = /\bopen\(|read_?(?:file|text|lines)|File\.read|file_get_contents|getsource| -\w{0,3}[np]e? /i;
const EXACT_FLAG =
  / (?:--?(?:json|porcelain|help|print0|null|collect-only|listTests|list|dry-run)\b|(?:-[of]|--[\w-]{0,20}(?:format|output|reporter|formatter))[= ]?(?:json|ya?ml|xml|csv|sarif))/;
const EXACT_GIT_FLAG =
  /^(?:-z$|--(?:format|pretty|oneline|raw|numstat|name-only|name-status|binary|word-diff|color-words|graph))/;
const SEARCH_OPTION_WITH_VALUE =
  /^(?:-[ABCmgtTMfdj]|--(?:include|exclude(?:-dir)?|i?glob|type(?:-not)?|context|sort))$/;
const SHORT_OPTIONS = /^-[a-zA-Z]{1,9}$/;
const CMDLET_OPTION_WITH_VALUE = /^-(?:(?:literal)?path|include|exclude|context|encoding)$/i;
/** How many words after the program can be its subcommand, as in `kubectl -n shop get`. */
const SUBCOMMAND_REACH = 3;

/** Reads a command line for what the agent wants to see, through `cd … &&`, pipes, wrappers and `sh -c`. */
export function requestOf(command: string, depth = 0): Request {
  if (command.includes('outputs') && SAVED_OUTPUT.test(command)) return plain('file-read');
  const pipelines = depth < MAX_NESTING ? pipelinesOf(command) : [];
  const requests = pipelines.map((stages) => pipelineRequest(stages, command, depth));
  return requests.length > 0 ? combined(requests) : plain('run');
}

function plain(purpose: Purpose): Request {
  return { purpose, searchTerms: [] };
}

function combined(requests: Request[]): Request {
  const purpose = PURPOSES.find((wanted) => requests.some((request) => request.purpose === wanted)) ?? 'run';
  // There is no telling a search's hits from another program's lines.
  if (purpose === 'search' && requests.some((request) => request.purpose === 'run')) return plain('unsure');
  return { purpose, searchTerms: requests.flatMap(({ searchTerms }) => searchTerms) };
}

function pipelineRequest(stages: Stage[], command: string, depth: number): Request {
  let request = plain('housekeeping');
  stages.forEach(({ words, readsFile }, index) => {
    const program = programOf(words[0]);
    const own = stageRequest(words, command, depth);
    // Given files, Select-String searches in them, as `xargs grep` does.
    const searchesFiles = request.purpose === 'listing' && isSelectString(program);
    const isFilter =
      index > 0 && !searchesFiles && [READER, RESHAPER, SEARCHER, PASSES_ON].some((names) => names.has(program));
    if (own.purpose === 'housekeeping' && readsFile) request = plain('file-read');
    else if (!isFilter) request = index > 0 && own.purpose === 'run' ? afterProgram(request, program) : own;
    else if (request.purpose === 'run' || request.purpose === 'history') {
      if (!keepsShape(program, words)) request = plain('filtered');
    }
  });
  // Only the errors of a redirected program reach the agent.
  return stages.at(-1)?.writesFile && request.purpose !== 'run' ? plain('housekeeping') : request;
}

function isSelectString(program: string): boolean {
  return program === 'select-string' || program === 'sls';
}

/** Whether a filter only takes an end of its input, or drops some lines of it. */
function keepsShape(program: string, words: string[]): boolean {
  if (SEARCHER.has(program)) return words.some((word) => /^(?:-\w?v\w?|-NotMatch|\/[vV])$/.test(word));
  return PASSES_ON.has(program) || (program.startsWith('select') && /^-(?:first|last)$/i.test(words[1] ?? ''));
}

/** A file piped through an unknown program may come out much as it went in. */
function afterProgram(before: Request, program: string): Request {
  return before.purpose === 'file-read' && program !== 'xargs' ? before : plain('run');
}

function stageRequest(allWords: string[], command: string, depth: number): Request {
  const [first, ...args] = fromProgram(allWords);
  if (first === undefined) return plain('housekeeping');
  const program = programOf(first);
  const line = ` ${args.join(' ')} `;

  if (SHELL.has(program) || WRAPPER.has(program) || (program === 'find' && / -exec/.test(line))) {
    const inner = wrappedRequest(program, args, command, depth);
    if (inner) return inner;
  }
  if (program === 'sed' && / (?:-i|--in-place)/.test(line)) return plain('housekeeping');
  if (READER.has(program) || program.includes('file]::read')) return plain('file-read');
  if (HOUSEKEEPER.has(first.toLowerCase()))
    return plain(program !== 'for' && /\$\((?:<|cat )/.test(line) ? 'file-read' : 'housekeeping');
  if ((line.includes(' -') && EXACT_FLAG.test(line)) || DATA_TOOL.has(program)) return plain('exact-data');
  if (program === 'make' && / -n /.test(line)) return plain('exact-data');
  if (SEARCHER.has(program)) return searchRequest(asGrepArguments(program, args));
  if (LISTER.has(program)) return plain('listing');
  if (program === 'git') return gitRequest(args);
  if (FETCHER.has(program) && !/ -\w{0,6}[oO] | --output| -OutFile /.test(line)) return plain('exact-data');
  if (fetchesOrRenders(program, args)) return plain('exact-data');
  if (ARCHIVER.has(program) && / -\w{0,4}[pO]|^ -\w?d?cd? /.test(line)) return plain('file-read');
  // What follows `python -m` is the module's own.
  const isInlineScript =
    INTERPRETER.has(program) && !line.startsWith(' -m ') && (args.length === 0 || / -(?:\w{0,3}[cepr])? /.test(line));
  return plain(isInlineScript && SCRIPT_READS.test(command) ? 'file-read' : 'run');
}

function fetchesOrRenders(program: string, args: string[]): boolean {
  if (SERVICE_CLIENT.has(program)) return !args.some((word) => /^(?:--log(?:-failed)?|-*watch|trace|tail)$/.test(word));
  const operands = args.filter((word) => !word.startsWith('-'));
  const verb = operands.slice(0, SUBCOMMAND_REACH).findIndex((word) => DATA_VERB.has(word));
  if (verb < 0 || [program, ...operands.slice(0, verb)].some(isRunner)) return false;
  // Straight after the program it is the subcommand. Further on it may be an option's value.
  return operands[verb] === args[0] || !operands.some((word) => WORK_VERB.has(word));
}

/** What `sudo`, `xargs`, `ssh`, `bash -c` and their like go on to run, if it is a program that we know. */
function wrappedRequest(wrapper: string, args: string[], command: string, depth: number): Request | null {
  if (depth >= MAX_NESTING) return null;
  const known = [READER, DATA_TOOL, SEARCHER, LISTER, SHELL, INTERPRETER, FETCHER, SERVICE_CLIENT];
  for (const [index, word] of args.entries()) {
    if (SHELL.has(wrapper) && /\s/.test(word)) return requestOf(word, depth + 1);
    if (wrapper === 'find' && !args[index - 1]?.startsWith('-exec')) continue;
    const program = programOf(word);
    if (program === 'git' || known.some((names) => names.has(program)))
      return stageRequest(args.slice(index), command, depth + 1);
  }
  return null;
}

function gitRequest(args: string[]): Request {
  const at = args.findIndex((word, index) => !word.startsWith('-') && !/^-[cC]$/.test(args[index - 1] ?? ''));
  const [action = '', ...rest] = args.slice(at);
  const namesBlob = action === 'show' && rest.some((word) => !word.startsWith('-') && word.includes(':'));
  if (namesBlob || /^(?:cat-file|blame|annotate)$/.test(action)) return plain('file-read');
  if (action === 'grep') return searchRequest(rest);
  if (rest.some((word) => EXACT_GIT_FLAG.test(word))) return plain('exact-data');
  if (action === 'status') return plain(rest.some((word) => /^(?:-b?s|--short)/.test(word)) ? 'exact-data' : 'listing');
  if (action === 'ls-files') return plain('listing');
  if (/^(?:diff|log|show)$/.test(action) || (action === 'stash' && rest[0] === 'show')) return plain('history');
  if (/^(?:add|rm|mv|restore|reset|stash|checkout|switch|apply)$/.test(action)) return plain('housekeeping');
  const works = /^(?:clone|fetch|pull|push|commit|merge|rebase|cherry-pick|submodule|bisect|gc|lfs)$/.test(action);
  return plain(works ? 'run' : 'exact-data');
}

/** Select-String's and findstr's arguments as grep would take them, as far as they bear on the request. */
function asGrepArguments(program: string, args: string[]): string[] {
  if (program === 'findstr') {
    return args.flatMap((word) => {
      if (/^\/c:/i.test(word)) return ['-e', word.slice('/c:'.length)];
      return word.startsWith('/') ? ({ '/v': '-v', '/m': '-l' }[word.toLowerCase()] ?? []) : word;
    });
  }
  if (!isSelectString(program)) return args;
  return args.flatMap((word, index) => {
    if (word.startsWith('-')) return { '-pattern': '-e', '-notmatch': '-v' }[word.toLowerCase()] ?? [];
    return CMDLET_OPTION_WITH_VALUE.test(args[index - 1] ?? '') ? [] : word;
  });
}

function searchRequest(args: string[]): Request {
  const has = (letter: string, ...names: string[]): boolean =>
    args.some((word) =>
      word.startsWith('--')
        ? names.some((name) => word.startsWith(name))
        : word.includes(letter) && SHORT_OPTIONS.test(word),
    );
  if (has('l', '--files')) return plain('listing');
  if (has('c', '--count') || has('v', '--invert-match', '--passthru')) return plain('filtered');
  const flagged = args.filter((_, index) => ['-e', '--regexp'].includes(args[index - 1] ?? ''));
  const operand = args.find((word, i) => !word.startsWith('-') && !SEARCH_OPTION_WITH_VALUE.test(args[i - 1] ?? ''));
  const patterns = flagged.length > 0 ? flagged : [operand ?? ''];
  // A pattern that matches every line is a way to read a file.
  if (patterns.some((pattern) => /^[.*^$]{0,4}$/.test(pattern))) return plain('file-read');
  return { purpose: 'search', searchTerms: patterns.flatMap((pattern) => pattern.split('|').flatMap(longestLiteral)) };
}

/** The pattern itself is never run: its dialect is unknown, and it could take any time. */
function longestLiteral(pattern: string): string[] {
  const literals = pattern.toLowerCase().split(/\\\w|\[[^\]]{0,80}\]|\{[\d,]{1,9}\}|[\\.*+?^$()]/);
  const longest = literals.reduce((best, literal) => (literal.length > best.length ? literal : best));
  return longest === '' ? [] : [longest];
}
