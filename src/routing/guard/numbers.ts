// Compares numbers by value and unit, so that "30s" is "30 seconds" and is not "30 minutes".

/** The spellings of one unit share an entry. */
const UNITS = [
  'ms|msecs?|millis|milliseconds?',
  's|secs?|seconds?',
  'm|mins?|minutes?',
  'h|hrs?|hours?',
  'd|days?',
  'am',
  'pm',
  'weeks?',
  'months?',
  'years?',
  '%|percent',
  'px|pixels?',
  'rem',
  'em',
  'bytes?',
  'ki?b|kilobytes?',
  'mi?b|megabytes?|megs?',
  'gi?b|gigabytes?|gigs?',
  'ti?b|terabytes?',
].map((spellings) => new RegExp(`^[ -]?(?:${spellings})(?![a-zà-ÿ])`, 'i'));

const NUMBER_WORDS = new Map<string, number>([
  ...'zero one two three four five six seven eight nine ten eleven twelve'
    .split(' ')
    .map((word, value) => [word, value] as const),
  ...'twenty thirty forty fifty sixty seventy eighty ninety hundred'
    .split(' ')
    .map((word, index) => [word, 20 + 10 * index] as const),
  ['twice', 2],
]);
const NUMBER = new RegExp(
  `(?<![\\d.]|[a-uw-z_])\\d+(?:,\\d{3}(?!\\d))*(?:\\.\\d+)*(?:k\\b)?|\\b(?:${[...NUMBER_WORDS.keys()].join('|')})\\b`,
  'gi',
);
const LIST_NUMBER = /^[ \t]*\d+[.)] |\(\d\) /gm;

interface Quantity {
  text: string;
  value: string;
  /** An index into `UNITS`, or -1. */
  unit: number;
}

/** The first number in the brief that the known text lacks, or has only with another unit or none. */
export function inventedNumber(brief: string, known: string): string | undefined {
  const given = quantitiesIn(known);
  const isGiven = ({ value, unit }: Quantity): boolean =>
    given.some((other) => other.value === value && (unit < 0 || other.unit === unit));
  // "The existing one" counts nothing.
  const counts = ({ text }: Quantity): boolean => text.toLowerCase() !== 'one';
  return quantitiesIn(brief.replace(LIST_NUMBER, '')).find((each) => counts(each) && !isGiven(each))?.text;
}

function quantitiesIn(text: string): Quantity[] {
  return [...text.matchAll(NUMBER)].map(({ 0: number, index }) => {
    const after = text.slice(index + number.length, index + number.length + 16);
    const unit = UNITS.findIndex((pattern) => pattern.test(after));
    return { text: number + (UNITS[unit]?.exec(after)?.[0] ?? ''), value: plainValue(number.toLowerCase()), unit };
  });
}

function plainValue(number: string): string {
  if (NUMBER_WORDS.has(number)) return String(NUMBER_WORDS.get(number));
  const digits = number.replaceAll(',', '');
  return digits.endsWith('k') ? String(Number.parseFloat(digits) * 1000) : digits;
}
