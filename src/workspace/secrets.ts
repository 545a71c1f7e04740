// The hook loads this file, so it imports nothing. Every pattern has to stay linear on hostile text.

const NAME =
  '(?:pass(?:word|wd|phrase)|[_-]pass|[_-]pwd|secret|token|(?:api|access|private|secret|account|signing|encryption|master)[_-]?key)';
/** A value that stands for a secret without being one: `$TOKEN`, `${{ secrets.X }}`, `<your key>`, or our own mask. */
const NOT_A_REFERENCE = '(?![$<{[%*])';
/** `;`, `&` and `,` belong to a password unless the next argument or statement follows. */
const BARE_CHARACTER = String.raw`(?:[^\s"'\x60;&,()<>[\]{}\\]|[;&,](?![\s&"']|[\w-]{1,30}=|$))`;
/** Ends at a delimiter that code does not use, so `token=read_token()` is left alone. */
const BARE_VALUE = `${NOT_A_REFERENCE}(?![=-])${BARE_CHARACTER}{1,512}(?!${BARE_CHARACTER}|[([])`;
const HAS_DIGIT = String.raw`(?=${BARE_CHARACTER}{6})(?=${BARE_CHARACTER}{0,40}\d)`;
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
const PATTERNS = [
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
  new RegExp(String.raw`(--[\w-]{0,30}${NAME} |${NAME}(?:: | = | is ))${HAS_DIGIT}${BARE_VALUE}`, 'gi'),
];

/** Something that every pattern needs. Compiling them all takes a tenth of the hook's time, so most text is spared. */
const WORTH_A_LOOK =
  /pass|pwd|secret|token|key|:\/\/|bearer|authorization|curl|mysql|hooks|sk-|[sr]k_|gh[pousr]_|_pat_|whsec|npm_|hf_|glpat|xox|xapp|pypi-|A[KS]IA|AIza|SG\.|eyJ/i;

/** Replaces whatever is plainly a credential. It cannot recognise a secret that has neither a label nor a known form. */
export function replaceSecrets(text: string, replacement: (secret: string) => string): string {
  if (!WORTH_A_LOOK.test(text)) return text;
  return PATTERNS.reduce(
    (result, pattern) =>
      result.replace(pattern, (match, label: string) => label + replacement(match.slice(label.length))),
    text,
  );
}

export function redactSecrets(text: string): string {
  return replaceSecrets(text, () => '[redacted]');
}
