// What programs are for, by name. PowerShell's commands stand beside their Unix twins, in lower case.

// Sets, because compiling a regular expression for each is a noticeable part of the hook's start.
const setOf = (...lists: string[]): Set<string> => new Set(lists.join(' ').split(' '));

export const READER = setOf(
  'cat zcat bzcat xzcat zstdcat tac bat batcat nl pr head tail less more sed awk gawk mawk cut paste column fold expand sort uniq tr rev comm iconv strings xxd od hexdump base64 dd jq yq xq xmllint pdftotext tee read',
  'type get-content gc import-csv format-hex',
);
/** PowerShell's `awk`, `sort` and `column`, which only work on what is piped to them. */
export const RESHAPER = setOf(
  'where-object where ? foreach-object foreach % select-object select sort-object group-object measure-object measure format-table ft format-list fl convertto-json convertfrom-json convertto-csv',
);
/** Programs that hand a pipe's lines on as they are. */
export const PASSES_ON = setOf('head tail cat tee less more', 'tee-object out-string out-host');
export const DATA_TOOL = setOf(
  'diff sdiff colordiff man printenv psql mysql sqlite3 duckdb redis-cli mongosh pg_dump objdump ps top lsof df',
  'envsubst pandoc jsonnet ytt lynx w3m',
  'compare-object fc get-process get-help get-command get-member get-service get-winevent',
);
export const FETCHER = setOf('curl http https xh grpcurl', 'invoke-restmethod irm invoke-webrequest iwr');
/** Clients of a service. All that they print is its data, apart from the log of a run. */
export const SERVICE_CLIENT = setOf('gh glab aws gcloud az gsutil jira');
/** Subcommands that fetch or render, in any program: `helm template`, `kubectl get`, `docker compose config`. */
export const DATA_VERB = setOf(
  'get view show describe inspect template render kustomize config cat ls list api export dump print output query diff',
);
/** With one of these in the command, a word such as `api` is the name of a package or a service. */
export const WORK_VERB = setOf('run test build check lint install up logs exec watch');
export const SEARCHER = setOf('grep egrep fgrep zgrep ugrep rg ag ack', 'select-string sls findstr');
export const LISTER = setOf('ls find fd fdfind tree du wc locate', 'get-childitem gci dir');
export const HOUSEKEEPER = setOf(
  'cd pushd popd pwd export set source . echo printf true sleep mkdir for done fi test [ [[ }',
  'set-location push-location pop-location write-output write-host start-sleep',
);
export const SHELL = setOf('sh bash zsh dash ksh fish pwsh powershell cmd eval ssh su watch');
export const WRAPPER = setOf(
  'sudo doas env time timeout nice nohup stdbuf command builtin exec xargs parallel busybox docker podman kubectl wsl npx uv poetry',
);
export const INTERPRETER = setOf('python py node deno bun ruby perl php');
export const ARCHIVER = setOf('unzip gzip gunzip tar wget');
const KEYWORD = setOf('if then else elif while until do ! {');

export function programOf(word = ''): string {
  const name = word.slice(Math.max(word.lastIndexOf('/'), word.lastIndexOf('\\')) + 1).toLowerCase();
  if (name.startsWith('python')) return 'python';
  return name.endsWith('.exe') ? name.slice(0, -4) : name;
}

/** The words from the program on: without keywords, `NAME=value` and PowerShell's `$name =`. */
export function fromProgram(words: string[]): string[] {
  const start = words.findIndex(
    (word, index) =>
      !KEYWORD.has(word) && word !== '=' && words[index + 1] !== '=' && !(word.includes('=') && /^\w+=/.test(word)),
  );
  if (start < 0) return [];
  const [first = '', ...args] = words.slice(start);
  return [first.startsWith('$') ? first.slice(first.indexOf('=') + 1) : first, ...args];
}
