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
  keep leave preserve maintain retain stay remain continue unchanged untouched intact alone same identical place limit scope
  avoid prevent stop longer refrain nor neither none nothing anything something everything else currently current existing present
  issue problem bug error failure fault behavior behaviour functionality logic code implementation thing stuff part piece
  file folder directory function method class component module script command option flag parameter argument variable value
  field property setting package library project app application codebase repo repository page screen view section line
  user people someone occur happen appear seem show display result produce trigger throw report return respond work run call
  following below above given specified provided named called located defined inside within across during upon via along
  properly correctly successfully appropriate accordingly expected actual proper right wrong incorrect incorrectly unexpected broken
  new additional extra further instead rather able ability possible necessary task goal request constraint note context detail
  fail pass succeed slow fast speed optimize optimise performance quick become end start trace stack traceback output message
  follow follows whether either however therefore thus once time case way being well moment example eg ie etc such
  contain consist exist mention describe explain tell exactly exact itself default total number amount type kind level
  went gone made took came ran shown written kept left broke dude annoying stupid damn weird cheers morning
  feature item entry element content input text label area version instance attempt operation process step action event mechanism
  forget remember lmk sec fyi tbh imo ideally urgent important critical careful carefully simply directly entirely completely fully
  immediately automatically already always previously recently relevant related corresponding associated respective suitable
  apparently likely potential underlying specific particular various multiple several single individual entire whole own
  reuse reuse utilize receive obtain indicate inform review examine analyze analyse inspect locate track consider assume reflect match
  respect honor apply configure specify define declare generate render place stick throw wire hook go goes longer unable
  condition situation scenario effect approach purpose point regarding concerning between among against toward towards
  replace switch swap convert migrate substitute restrict confine change equal time times long old take takes
  verify assert everywhere unit usage support successful ready usable
  separate dedicated
  approximately roughly break access hit extend addition beside next visible send enforce say yourself myself idea clue
`;

/** Words with which a model spells out what was meant. It may add them, but not lose them if they were typed. */
export const ELABORATION = `
  rule external third party base standard plain native functional operational available active status progress
  reach level size length duration delay interval threshold maximum count rate source target destination original previous prior
  definition declaration statement import reference signature interface implementation configuration pipeline suite endpoint route
  handler helper utility hook service response data record object string integer numeric boolean format name path location control
  indicator notice bottleneck efficient clarity readability consistent reliably consistently repeatedly intermittent
  simultaneously multiple initial final subsequent remaining resulting equivalent valid invalid empty sole simple basic clear
  navigate select enter interact perform complete finish exceed permit limit capability device browser viewport window
  accept expose emit raise pass treat mark wrap attach assign invoke evaluate compute calculate detect encounter persist
  load visible order list text word term sentence key character occurrence portion structure layout style appearance
`;

/** Loose talk, which a rewrite may put in its own words. */
export const LOOSE_TALK = `
  funny odd mess ugly nasty silly dumb crazy huge ton bunch couple whenever forever randomly suddenly constantly
  stupidly super terribly awfully driving nuts bother worry rush hurry chance moment stick chuck slap throw grab poke dig
  love hate wish hope wonder notice bet reckon swear guy folk mate buddy again anymore lately yesterday sooo soo uhm
`;

/** Each group means one thing. */
export const SYNONYMS = groups(`
  remove delete drop strip rid eliminate purge erase rip clear kill nuke ditch discard | move relocate position extract pull factor
  replace swap switch substitute convert migrate | increase raise bump upgrade | sort order ordering
  decrease reduce lower shorten cut shrink trim truncate clip chop | enable activate | disable deactivate | allow accept permit let
  big large huge giant | small tiny little minimal | bigger larger enlarge | launch startup boot | finish complete | close dismiss
  only solely exclusively | except unless excluding exclude apart aside | skip ignore omit | else other | anything nothing
  max maximum cap | min minimum | newest latest recent | oldest earliest | before prior first | after afterwards
  twice double duplicate | empty blank | missing absent lack | hang freeze stuck frozen stall sit
  flaky flakiness intermittent flake randomly sometimes occasionally sporadic | crash die dies blow | hand manual
  simultaneous concurrent parallel | behavior behaviour behave functionality | dependency dep deps library lib package
  database db | documentation doc document | configuration config | message msg | button btn | image img picture photo pic
  authentication auth | environment env | production prod | development dev | request req | quantity qty | password pw pwd
  variable var | parameter param arg argument | function fn func | directory dir folder | information info | number num
  typescript ts | javascript js | kubernetes k8s | postgres postgresql pg | python py | repository repo | test spec
  color colour | center centre | gray grey | modal dialog popup | click press tap | login signin | logout signout
  signup register registration | fetch retrieve load | save store persist | send submit | validate validation
  split divide | merge combine consolidate unify dedupe deduplicate | typo misspelling misspelled spelling | unused dead | clean cleanup tidy
  print log | revert undo rollback | pick choose select | shape structure format | hide hidden | lose lost loss
  paginate pagination | ask prompt | confirm confirmation | regex regexp | character char | navigation nav navbar | spinner loader
  compatible compatibility compat | async asynchronous | sync synchronous | uppercase caps | block reject refuse deny disallow forbid prohibit | mobile smartphone | chart graph
  simplify simple simpler | overlap cover | jump shift | outdated stale | link hyperlink | admin administrator | warning warn | macos mac osx | next beside
  wide wider width widen | tall taller height | break breakage
  issue problem bug error failure fault defect | show display render appear | wrong incorrect | right correct proper properly
  user people person | page screen view | fix resolve repair address | change modify edit update alter adjust | current existing
  add create write implement introduce | use utilize | occur happen | exceed past beyond | everywhere throughout globally
  run execute | keep preserve retain maintain | same identical unchanged | new additional extra | field input box
`);

/** Phrases that say no more than one word does. No word is longer than its phrase, so positions hold. */
export const PHRASES: [RegExp, string][] = [
  [/\bregular expression/gi, 'regex'],
  [/\bpull request/gi, 'pr'],
  [/(?<=\b(?:everything|anything|all) )but\b/gi, 'not'],
  [/\bwith the exception of|\bother than|\bapart from|\baside from/gi, 'except'],
  [/\bjust(?= (?:touch|edit|change|modify)\b)/gi, 'only'],
  [/\b(?:drops?|falls?|goes|rises?)(?= (?:below|above|under|over)\b)|\b(?:as|if|where) required/gi, ''],
  [/\bcase[- ]insensitive(?:ly)?/gi, 'ignore case'],
  [/(?<=\b(?:when|if) (?:it|this|the \w+) is )(?:enabled|passed|supplied)\b/gi, 'set'],
  [/(?<!no )\b(?:larger|bigger|greater|longer|higher) than\b/gi, 'over'],
  [/(?<!no )\b(?:smaller|less|fewer|shorter|lower) than\b/gi, 'under'],
  [/(?<=doc|docstring) comments?\b|\bnothing fancy/gi, ''],
  [/\bstay (?:inside|within)\b/gi, 'only'],
  [/(?<=^|\bin |\bper |, )one(?= (?!of|more|thing|that)\w)/gi, '1'],
  [/\bfor (?:now|the (?:moment|time being))/gi, 'yet'],
  [/\bwhat (?:it|they) do(?:es)?\b|\bhow it (?:works|behaves)/gi, 'behavior'],
  [/\bspeed (?:it |this )?up/gi, 'optimize'],
  [/\bin[- ]place\b/gi, 'inplace'],
  [/\bdo(?:se?n|esen)'?t\b/gi, 'dont'],
  [/\bnot in scope/gi, 'untouched'],
  [/\bat the same time\b/gi, 'concurrently'],
  [/\b(?:no (?:more|bigger|larger|longer|greater|higher) than|at most|up to(?= \d))/gi, 'max'],
  [/\b(?:no (?:less|fewer|smaller|shorter|lower) than|at least(?= \d))/gi, 'min'],
  [/\bturn(?:ed)? off\b/gi, 'disable'],
  [/\bturn(?:ed)? on\b/gi, 'enable'],
  [/\b(?:restrict|confine|limit)(?= (?:all |the |your )?(?:changes|edits))/gi, 'only'],
  [/\b(?:when|if) you (?:get|have) (?:a \w+|time)|\bsort (?:it|this|that) out/gi, ''],
];

/** Within a line, one side must never turn into another. */
export const OPPOSITES = `
  add include install / remove uninstall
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
  start begin / end
  always / sometimes
  all every / some
  public / private
  uppercase / lowercase
  inside / outside
  open / close
  fast faster / slower
  enable on / disable off
  up / down
  if when / unless
  production / staging / development
  client frontend / server backend
  header / footer / sidebar
  main / master / develop
  hourly / daily / weekly / monthly / yearly
  width / height
  row / column
  horizontal / vertical
  light / dark
  import / export
  upload / download
  login / logout
  major / minor
  red / green / blue / yellow / orange / black / white / gray
  monday / tuesday / wednesday / thursday / friday / saturday / sunday
  once / twice
`
  .trim()
  .split('\n')
  .map((line) => line.split('/').map((side) => side.trim().split(' ')));

/** States that a bug report names as the fault, so that the fix rightly asks for the opposite. */
export const REVERSIBLE = 'open close show hide visible enable disable allow block include skip';

/** A rewrite may spell out the first word of a group when the prompt has one of the others. */
export const IMPLIED = groups(`
  loading spinner skeleton | compatibility work support | required need must mandatory optional | hide see show
  remove stop | disable stop | block allow let accept
`);

/** What a rewrite may say about finding and fixing without asking for anything more. */
export const DILIGENCE = `
  fix investigate diagnose debug identify determine find figure look check cause root reason issue explain ensure make sure work
  accordingly needed necessary correct expected following below task constraint note context goal apply stop prevent use change thing trace stack
`;

/** Work that models like to add unasked. One such word is enough to make a new requirement. */
export const EXTRAS = `
  test documentation readme changelog comment docstring log logging commit push deploy cache retry validate migration
  install coverage benchmark metric telemetry analytics lint backup fallback timeout animation accessibility compatibility pr
  remove rename only unless mock gracefully
`;

export const UNITS = groups(`
  ms msec millisecond | s sec second | m min minute | h hr hour | d day | week wk | month mo | year yr | % percent pct
  b byte | kb kilobyte | mb megabyte | gb gigabyte | kib | mib | gib | px pixel | rem | em | pt | kg | g | k | x times | char character
`);

export const NUMBER_WORDS = 'zero one two three four five six seven eight nine ten eleven twelve'.split(' ');
