// What the guard knows of English. A word that is not listed here has to come through a rewrite as itself.

const groups = (text: string): string[][] =>
  text
    .trim()
    .split(/\s*[|\n]\s*/)
    .map((group) => group.split(' '));

/** Words that a faithful rewrite adds or leaves out freely, beside grammar and small talk. */
export const FILLER = `
  fix resolve address correct repair debug investigate diagnose identify determine find figure look check cause root reason
  make ensure implement add create write build introduce provide include set setup put use apply perform do handle support allow
  update change modify edit adjust alter touch improve refactor rework give take get bring come turn let help need require want
  keep leave preserve maintain retain stay remain continue unchanged untouched intact alone stable same identical place limit scope
  avoid prevent stop longer refrain nor neither none nothing anything something everything else currently current existing present
  issue problem bug error failure fault behavior behaviour functionality logic code implementation thing stuff part piece
  file folder directory function method class component module script command option flag parameter argument variable value
  field property setting package library project app application codebase repo repository page screen view section line
  user people someone occur happen appear seem show display result produce trigger raise throw report return respond work run call
  following below above given specified provided named called located defined inside within across during upon via along
  properly correctly successfully appropriate accordingly expected actual proper right wrong incorrect incorrectly unexpected broken
  new additional extra further instead rather able ability possible necessary task goal request constraint note context detail
  fail pass succeed slow fast speed optimize optimise performance quick become end start trace stack traceback output message
  follow follows whether either however therefore thus once time case way being well moment example eg ie etc such
  contain consist exist mention describe explain tell exactly exact itself default total number amount status type kind level
  went gone made took came ran shown written kept left broke dude annoying stupid damn weird cheers morning
`;

/** Each group means one thing. */
export const SYNONYMS = groups(`
  remove delete drop strip rid eliminate purge erase rip clear | rename | move relocate extract pull | replace swap switch substitute convert migrate port
  increase raise bump upgrade extend | decrease reduce lower shorten cut shrink | enable activate | disable deactivate | sort order
  big large huge | small tiny | bigger larger enlarge | begin launch startup boot | finish complete done | close dismiss
  only solely exclusively | except excluding exclude apart aside | skip ignore omit | max maximum cap | min minimum
  newest latest recent | oldest earliest | before prior | twice double duplicate duplicated | empty blank | missing absent lack
  flaky flakiness intermittent intermittently flake randomly random sometimes occasionally | hang freeze stuck frozen
  dependency dep lib | database db | documentation doc document | configuration config | message msg | button btn | image img picture photo pic
  authentication auth | environment env | production prod | request req | response resp | quantity qty | password pw pwd
  typescript ts | javascript js | kubernetes k8s | postgres postgresql pg | python py | repository repo | pr | test spec
  color colour | center centre | gray grey | modal dialog popup | click press tap hit | login signin | logout signout | signup register registration
  fetch retrieve load | save store persist | send submit | validate validation verify | split separate divide break | merge combine consolidate
  typo misspelling misspelled spelling | unused dead | clean cleanup tidy | print log | revert undo rollback | pick choose select
  mobile phone | shape structure format | cut truncate clip | hide hidden | lose lost | paginate pagination | retry retries retried
`);

/** Within a line, one side must never turn into another. */
export const OPPOSITES = `
  add create introduce include install keep preserve retain / remove uninstall
  enable allow permit accept / disable block reject deny forbid disallow
  include / except skip
  show display visible / hide
  increase / decrease
  increase / downgrade
  bigger big / smaller small
  before / after
  first / last
  max most / min least
  above over more greater exceed / below under less fewer
  ascending asc / descending desc
  newest newer / oldest older
  required mandatory / optional
  sync synchronous synchronously / async asynchronous asynchronously
  true / false
  left / right
  top / bottom
  start begin / stop end finish
  always / sometimes
  all every / some
  public / private
  uppercase / lowercase
  inside / outside
  open / close
  read / write
  get / post / put / patch
  warning warn / error
  fast faster / slower
  longer / shorter
  on / off
  up / down
`
  .trim()
  .split('\n')
  .map((line) => line.split('/').map((side) => side.trim().split(' ')));

/** Names of tools and languages: one letter apart is another tool, never a typo. */
export const TOOLS = `
  npm pnpm yarn bun npx pip pipx uv poetry conda cargo maven gradle webpack vite rollup esbuild babel eslint tslint prettier biome ruff
  jest vitest mocha pytest unittest rspec junit cypress playwright selenium react preact vue svelte angular nuxt express fastify
  django flask fastapi rails laravel redux zustand tailwind bootstrap sass scss css html lodash axios zod yup joi pydantic prisma
  postgres mysql mssql sqlite mariadb mongodb redis memcached kafka rabbitmq elasticsearch docker podman kubernetes helm terraform
  aws gcp azure github gitlab python java javascript typescript rust ruby kotlin swift php node deno bash zsh json jsonl yaml toml xml csv tsv
  http https grpc graphql tcp udp utc png jpg svg webp pdf ios android linux windows macos chrome firefox safari sentry
`;

/** Work that models like to add unasked. One such word is enough to make a new requirement. */
export const EXTRAS = `
  test documentation readme changelog comment docstring log logging commit push deploy cache retry validate migration dependency
  install coverage benchmark metric telemetry analytics lint backup fallback timeout animation accessibility compatibility pr
  remove rename only mock
`;

export const UNITS = groups(`
  ms msec millisecond | s sec second | m min minute | h hr hour | d day | week wk | month mo | year yr | % percent pct
  b byte | kb kilobyte | mb megabyte | gb gigabyte | kib | mib | gib | px pixel | rem | em | pt | kg | g | k | x times | char character
`);

export const NUMBER_WORDS = 'zero one two three four five six seven eight nine ten eleven twelve'.split(' ');
