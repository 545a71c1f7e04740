import { pipelinesOf, type Stage } from './shell';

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

// Sets, because compiling a regular expression for each is a noticeable part of the hook's start.
const setOf = (names: string): Set<string> => new Set(names.split(' '));
const READER = setOf(
  'cat zcat bzcat xzcat zstdcat tac bat batcat nl pr head tail less more sed awk gawk mawk cut paste column fold expand sort uniq tr rev comm iconv strings xxd od hexdump base64 dd jq yq xq xmllint pdftotext tee type get-content gc read',
);
const DATA_TOOL = setOf(
  'diff sdiff colordiff man printenv psql mysql sqlite3 duckdb redis-cli mongosh pg_dump objdump ps top lsof df',
);
const SEARCHER = setOf('grep egrep fgrep zgrep ugrep rg ag ack');
const LISTER = setOf('ls find fd fdfind tree du wc locate');
const HOUSEKEEPER = setOf('cd pushd popd pwd export set source . echo printf true sleep mkdir for done fi test [ [[ }');
const SHELL = setOf('sh bash zsh dash ksh fish pwsh powershell cmd eval ssh su watch');
const WRAPPER = setOf(
  'sudo doas env time timeout nice nohup stdbuf command builtin exec xargs parallel busybox docker podman kubectl wsl npx uv poetry',
);
const INTERPRETER = setOf('python py node deno bun ruby perl php');
const ARCHIVER = setOf('unzip gzip gunzip tar wget');
const PREFIX = setOf('if then else elif while until do ! {');
/** Programs that hand a pipe's lines on as they are. */
const PASSES_ON = setOf('head tail cat tee less more');

const SAVED_OUTPUT = /outputs[\\/]+[0-9a-z]+-[0-9a-z]+(?:\.\w+)?\.txt/;
const SCRIPT_READS = /\bopen\(|read_?(?:file|text|lines)|File\.read|file_get_contents|getsource| -\w{0,3}[np]e? /i;
const EXACT_FLAG =
  / (?:--?(?:json|porcelain|help|print0|null|collect-only|listTests|list|dry-run)\b|(?:-[of]|--[\w-]{0,20}(?:format|output|reporter|formatter))[= ]?(?:json|ya?ml|xml|csv|sarif))/;
const EXACT_GIT_FLAG =
  /^(?:-z$|--(?:format|pretty|oneline|raw|numstat|name-only|name-status|binary|word-diff|color-words|graph))/;
const SEARCH_OPTION_WITH_VALUE =
  /^(?:-[ABCmgtTMfdj]|--(?:include|exclude(?:-dir)?|i?glob|type(?:-not)?|context|sort))$/;
const MAX_NESTING = 4;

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

function programOf(word = ''): string {
  const name = word.slice(Math.max(word.lastIndexOf('/'), word.lastIndexOf('\\')) + 1).toLowerCase();
  if (name.startsWith('python')) return 'python';
  return name.endsWith('.exe') ? name.slice(0, -4) : name;
}

function pipelineRequest(stages: Stage[], command: string, depth: number): Request {
  let request = plain('housekeeping');
  stages.forEach(({ words, readsFile }, index) => {
    const program = programOf(words[0]);
    const own = stageRequest(words, command, depth);
    const isFilter = index > 0 && (READER.has(program) || SEARCHER.has(program) || PASSES_ON.has(program));
    if (own.purpose === 'housekeeping' && readsFile) request = plain('file-read');
    else if (!isFilter) request = index > 0 && own.purpose === 'run' ? afterProgram(request, program) : own;
    else if (request.purpose === 'run' || request.purpose === 'history') {
      const keepsShape = PASSES_ON.has(program) || (SEARCHER.has(program) && words.some((w) => /^-\w?v\w?$/.test(w)));
      if (!keepsShape) request = plain('filtered');
    }
  });
  // Only the errors of a redirected program reach the agent.
  return stages.at(-1)?.writesFile && request.purpose !== 'run' ? plain('housekeeping') : request;
}

/** A file piped through an unknown program may come out much as it went in. */
function afterProgram(before: Request, program: string): Request {
  return before.purpose === 'file-read' && program !== 'xargs' ? before : plain('run');
}

function stageRequest(allWords: string[], command: string, depth: number): Request {
  const start = allWords.findIndex((word) => !PREFIX.has(word) && !(word.includes('=') && /^\w+=/.test(word)));
  if (start < 0) return plain('housekeeping');
  const [first, ...args] = allWords.slice(start);
  const program = programOf(first);
  const line = ` ${args.join(' ')} `;

  if (SHELL.has(program) || WRAPPER.has(program) || (program === 'find' && / -exec/.test(line))) {
    const inner = wrappedRequest(program, args, command, depth);
    if (inner) return inner;
  }
  if (program === 'sed' && / (?:-i|--in-place)/.test(line)) return plain('housekeeping');
  if (READER.has(program)) return plain('file-read');
  if (HOUSEKEEPER.has(first ?? ''))
    return plain(program !== 'for' && /\$\((?:<|cat )/.test(line) ? 'file-read' : 'housekeeping');
  if (EXACT_FLAG.test(line) || DATA_TOOL.has(program)) return plain('exact-data');
  if (program === 'make' && / -n /.test(line)) return plain('exact-data');
  if (SEARCHER.has(program)) return searchRequest(args);
  if (LISTER.has(program)) return plain('listing');
  if (program === 'git') return gitRequest(args);
  if (program === 'curl' && !/ -\w{0,6}[oO] | --output/.test(line)) return plain('exact-data');
  if (ARCHIVER.has(program) && / -\w{0,4}[pO]|^ -\w?d?cd? /.test(line)) return plain('file-read');
  const isInlineScript = INTERPRETER.has(program) && (args.length === 0 || / -(?:\w{0,3}[cepr])? /.test(line));
  return plain(isInlineScript && SCRIPT_READS.test(command) ? 'file-read' : 'run');
}

/** What `sudo`, `xargs`, `ssh`, `bash -c` and their like go on to run, if it is a program that we know. */
function wrappedRequest(wrapper: string, args: string[], command: string, depth: number): Request | null {
  if (depth >= MAX_NESTING) return null;
  const known = [READER, DATA_TOOL, SEARCHER, LISTER, SHELL, INTERPRETER, setOf('git curl')];
  for (const [index, word] of args.entries()) {
    if (SHELL.has(wrapper) && /\s/.test(word)) return requestOf(word, depth + 1);
    if (wrapper === 'find' && !args[index - 1]?.startsWith('-exec')) continue;
    const program = programOf(word);
    if (known.some((names) => names.has(program))) return stageRequest(args.slice(index), command, depth + 1);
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

function searchRequest(args: string[]): Request {
  const has = (letters: string, names: string): boolean => {
    const option = new RegExp(`^(?:-[a-zA-Z]{0,4}[${letters}][a-zA-Z]{0,4}$|--(?:${names}))`);
    return args.some((word) => option.test(word));
  };
  if (has('l', 'files')) return plain('listing');
  if (has('cv', 'count|invert-match|passthru')) return plain('filtered');
  const flagged = args.filter((_, index) => /^(?:-e|--regexp)$/.test(args[index - 1] ?? ''));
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
