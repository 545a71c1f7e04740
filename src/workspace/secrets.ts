// The hook loads this file, so it imports nothing. Every pattern has to stay linear on hostile text.

const PASSWORD = '(?:pass(?:word|wd|phrase|code|wort)|contraseña|mot de passe|senha|пароль|密码|パスワード|비밀번호)';
const KIND_OF_KEY = '(?:api|access|private|secret|account|signing|encryption|master|licen[sc]e|auth|subscription)';
/** A name in code or configuration that is given nothing but a secret. */
const NAME = `(?:${PASSWORD}|[_-]pass|[_-]pwd|secret|token|${KIND_OF_KEY}[_-]?key)`;
/** What people call a secret in a sentence. It is talked about as often as given, so the value has to look like one. */
const LABEL = String.raw`(?:${NAME}|${KIND_OF_KEY} key|\b(?:pw|pwd|credentials?|creds))`;
/** A value that stands for a secret without being one: `$TOKEN`, `${{ secrets.X }}`, `<your key>`, or our own mask. */
const NOT_A_REFERENCE = '(?![$<{[%*])';
/** `;`, `&` and `,` belong to a password unless the next argument or statement follows. */
const BARE_CHARACTER = String.raw`(?:[^\s"'\x60;&,()<>[\]{}\\]|[;&,](?![\s&"']|[\w-]{1,30}=|$))`;
/** Ends at a delimiter that code does not use, so `token=read_token()` is left alone. */
const BARE_VALUE = `${NOT_A_REFERENCE}(?![=-])${BARE_CHARACTER}{1,512}(?!${BARE_CHARACTER}|[([])`;
/** A file, an address, a version, or a standard such as `sha256` or `base64-encoded`. */
const NOT_A_THING = String.raw`(?![.~]?/|\w{2,8}://|v?\d+\.\d|[\w./-]{1,100}\.[a-z]{1,4}(?![\w!@#$%^*])|(?:sha|[hre]s|aes|rsa|base|utf|oauth|argon|pbkdf|ed)-?\d{1,5}(?:id)?\b|\d{1,4}-[a-z]{3,12}\b)`;
/** Six ASCII characters or more, with a digit or a sign inside that no word has. */
const UNLIKE_A_WORD = String.raw`${NOT_A_THING}(?=[!-~]{6})(?=${BARE_CHARACTER}{6})(?=${BARE_CHARACTER}{0,40}(?:\d|[!@#$%^]\w))`;
const RANDOM = String.raw`${NOT_A_THING}(?=[\w+/=-]{16})(?=[\w+/-]{0,40}\d[a-z]{1,8}\d)`;
/** As BARE_VALUE, but the punctuation of the sentence stays. */
const VALUE_IN_PROSE = `${NOT_A_REFERENCE}(?![=-])${BARE_CHARACTER}{1,512}?(?=[.?*]{0,3}(?!${BARE_CHARACTER}|[([])|[，。])`;
const OPENING = String.raw`(?:\*\*|["'\x60“‘])?`;
/** What joins a label to its value: "password: ", "**Token** = ", "key for the staging server is ". */
const JOINT = String.raw`["'*\x60]{0,2}(?: (?:for|of|to|on|in|at)(?: [\w@.'-]{1,40}){1,4}?)?(?:[ \t]{0,20}(?:[:=：]|[-=]>|[-–—] )(?:\*\*)?\s{0,20}|(?:'s| (?:is|was|to|es|ist|est)(?: now| set to)?):? |是)${OPENING}`;
const TYPE_OR_STATE = String.raw`(?:string|number|boolean|object|unknown|undefined|required|optional|missing|invalid|incorrect|expired|hidden|varchar)\b`;
const PEM_HEADER = '-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,10}-----';

const ISSUED_TOKENS = [
  String.raw`sk-(?=[\w-]{0,60}\d|ant-|proj-)[\w-]{16,}`,
  String.raw`[sr]k_(?:live|test)_\w{10,}`,
  String.raw`(?:gh[pousr]|github_pat|whsec)_\w{20,}`,
  '(?:npm|hf|gsk)_[A-Za-z0-9]{30,}',
  String.raw`(?:glpat|xox[abeprs]|xapp|pypi(?=-AgE))-[\w-]{16,}`,
  String.raw`(?:AKIA|ASIA)[A-Z0-9]{16}\b`,
  String.raw`AIza[\w-]{30,}`,
  String.raw`SG\.[\w-]{16,64}\.[\w-]{16,}`,
  String.raw`eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]*`,
];

/** In each, the first group is the label that stays and the rest of the match is the secret. */
const compilePatterns = (): RegExp[] => [
  new RegExp(`()${PEM_HEADER}[^-]*(?:-(?!----)[^-]*){0,20}-----END [A-Z ]{1,40}-----`, 'g'),
  new RegExp(String.raw`()${PEM_HEADER}\s{1,4}[\w+/=]{32}[\w+/=\r\n]*`, 'g'),
  new RegExp(String.raw`()(?<![\w-])(?:${ISSUED_TOKENS.join('|')})`, 'g'),
  new RegExp(String.raw`(://[^\s:/@]{0,100}:)${NOT_A_REFERENCE}[^\s/]{1,200}(?=@)`, 'g'),
  /(hooks\.slack\.com\/services\/|discord\.com\/api\/webhooks\/)[\w/-]{16,}/g,
  /(authorization["']?[:=] ?["']?(?:bearer|basic|token) |bearer (?=[\w.~+/-]{0,40}\d))[\w.~+/=-]{6,}/gi,
  new RegExp(String.raw`(\bcurl [^\n:]{0,100}(?:-u|--user) ["']?[^\s:]{1,100}:)${BARE_VALUE}`, 'g'),
  new RegExp(String.raw`(\bmysql(?:dump)? [^\n]{0,100}?(?<= )-p)${BARE_VALUE}`, 'g'),
  new RegExp(
    String.raw`(${NAME}(?:\\?["'])? ?(?:[:=]|:=|=>) ?\\?(["']))${NOT_A_REFERENCE}(?:(?!\\?\2)[^\n]){1,512}(?=\\?\2)`,
    'gi',
  ),
  new RegExp(String.raw`(--[\w-]{0,30}${NAME} (["']))${NOT_A_REFERENCE}(?:(?!\2)[^\n]){1,512}(?=\2)`, 'gi'),
  new RegExp(`(${NAME}=)${BARE_VALUE}`, 'gi'),
  new RegExp(String.raw`(<${NAME}>)${NOT_A_REFERENCE}[^<\n]{1,512}(?=</)`, 'gi'),
  new RegExp(String.raw`(\b(?:sshpass|docker login|redis-cli)\b[^\n]{0,100}? -[pa] ["']?)${BARE_VALUE}`, 'g'),
  new RegExp(String.raw`(\bcookie: [\w.-]{1,40}=)${NOT_A_REFERENCE}[^\n"']{16,4096}`, 'gi'),
  new RegExp(`(--[\\w-]{0,30}${NAME} |${LABEL}${JOINT})${UNLIKE_A_WORD}${VALUE_IN_PROSE}`, 'gi'),
  // Without a joint, a number is more likely a count or a position: "unexpected token 123456".
  new RegExp(String.raw`(${LABEL} ${OPENING})(?!\d+\b)${UNLIKE_A_WORD}${VALUE_IN_PROSE}`, 'gi'),
  new RegExp(`(key(?:${JOINT}| ${OPENING}))${RANDOM}${VALUE_IN_PROSE}`, 'gi'),
  // STRIPE_KEY=, SECRET_KEY_BASE=, DB_PASSWORD_PROD=
  new RegExp(
    String.raw`(_KEY["']? ?[=:] ?["']?)${NOT_A_THING}(?=[\w+/!@#-]{8})(?![a-z]+[_-][a-z_-]+\b)${BARE_VALUE}`,
    'g',
  ),
  new RegExp(
    String.raw`((?:${NAME}|_key)(?:_[a-z\d]{1,20}){0,3}["']? ?[=:] ?["']?)(?!\d+\b)${UNLIKE_A_WORD}${BARE_VALUE}`,
    'gi',
  ),
  // A password may be a plain word. Quotes, or the end of the line, tell it from the rest of a sentence.
  new RegExp(
    String.raw`(${PASSWORD}(?: is| to)? ["'“‘])${NOT_A_REFERENCE}[^\s"'”’][^\n"'”’]{3,100}(?=["'”’](?!\w))`,
    'gi',
  ),
  new RegExp(String.raw`(${PASSWORD}: )(?!${TYPE_OR_STATE}|\w{0,30}pass)[a-z][\w!@#-]{5,100}(?=\r?$)`, 'gim'),
];
let patterns: RegExp[] | undefined;

/** Every pattern needs one of these. Compiling the patterns takes a tenth of the hook's time, so most text is spared. */
const CUES = (
  'pass|contraseña|senha|пароль|密码|パスワード|비밀번호|pw|cred|secret|token|key|://|bearer|authorization|cookie|curl|mysql|' +
  'docker login|redis-cli|hooks|sk-|sk_|rk_|ghp_|gho_|ghu_|ghs_|ghr_|_pat_|whsec|npm_|hf_|glpat|xox|xapp|pypi-|akia|asia|aiza|sg.|eyj'
).split('|');

function isWorthALook(text: string): boolean {
  // The hook logs "passing-tests" after most test runs.
  const lowered = text.toLowerCase().replaceAll('passing', ' ');
  return CUES.some((cue) => lowered.includes(cue));
}

export const MASK = '[redacted]';

/** Replaces whatever is plainly a credential. It cannot recognise a secret that has neither a label nor a known form. */
export function replaceSecrets(text: string, replacement: (secret: string) => string): string {
  if (!isWorthALook(text)) return text;
  patterns ??= compilePatterns();
  return patterns.reduce(
    (result, pattern) =>
      result.replace(pattern, (match, label: string) => label + replacement(match.slice(label.length))),
    text,
  );
}

/** A secret that has its label once is masked wherever the text repeats it. */
export function redactSecrets(text: string): string {
  return maskRecord(text);
}

/** A plain word, such as the password `postgres`, means something else where it has no label. */
const DISTINCTIVE = /^(?=.{6})(?:.*[\d!@#$%^&*+]|.{20})/s;
/** Each one costs a pass over the record. */
const MAX_REPEATED_SECRETS = 200;

/** The values that were masked before. */
export interface KnownSecrets {
  find(text: string): string[];
  learn(secret: string): void;
}

/**
 * A copy of a JSON value with every string masked. A secret that has its label in one field is also masked in the
 * others, where a quote or a summary may repeat it without one. Field names stay as they are.
 */
export function maskRecord<Value>(record: Value, known?: KnownSecrets): Value {
  const found = new Set<string>();
  const labelled = mapStrings(record, (text) =>
    replaceSecrets(text, (secret) => {
      if (DISTINCTIVE.test(secret) && found.size < MAX_REPEATED_SECRETS) found.add(secret);
      return MASK;
    }),
  );
  for (const secret of found) known?.learn(secret);
  if (found.size === 0 && !known) return labelled;
  return mapStrings(labelled, (text) =>
    [...found, ...(known?.find(text) ?? [])]
      .sort((one, other) => other.length - one.length)
      .reduce((rest, secret) => rest.replaceAll(secret, MASK), text),
  );
}

function mapStrings<Value>(value: Value, change: (text: string) => string): Value {
  if (typeof value === 'string') return change(value) as Value;
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, change)) as Value;
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, mapStrings(item, change)])) as Value;
}
