import { type KnownSecrets, maskRecord, replaceSecrets } from '../../workspace/secrets';

/** The small model sees numbered placeholders in place of secrets. */
export interface Mask {
  prompt: string;
  /** For any other text that the small model gets. */
  hide(text: string): string;
  reveal(text: string): string;
  /** For a brief. The agent has each secret in the typed words, and a copy without its label would escape redaction. */
  pointBack(text: string): string;
}

const PLACEHOLDER = /\[SECRET_\d+\]/g;
/** A shorter value, such as `test`, is likely to be an ordinary word where it has no label. */
const DISTINCTIVE_LENGTH = 8;

export function maskSecrets(typed: string, known?: KnownSecrets): Mask {
  const placeholders = new Map<string, string>();
  let count = 0;
  function placeholderFor(secret: string): string {
    let placeholder = placeholders.get(secret);
    while (!placeholder || typed.includes(placeholder)) placeholder = `[SECRET_${++count}]`;
    placeholders.set(secret, placeholder);
    return placeholder;
  }
  const labelled = (known?.find(typed) ?? []).reduce(
    (result, secret) => outsidePlaceholders(result, (part) => part.replaceAll(secret, () => placeholderFor(secret))),
    replaceSecrets(typed, placeholderFor),
  );

  const hideRepeats = (text: string): string =>
    [...placeholders]
      .filter(([secret]) => secret.length >= DISTINCTIVE_LENGTH)
      .reduce(
        (result, [secret, placeholder]) => outsidePlaceholders(result, (part) => part.replaceAll(secret, placeholder)),
        text,
      );
  const prompt = hideRepeats(labelled);

  // Last first, because a quoted secret can enclose an earlier placeholder.
  const reveal = (text: string): string =>
    [...placeholders].reduceRight(
      (result, [secret, placeholder]) => result.replaceAll(placeholder, () => secret),
      text,
    );

  const pointBack = (text: string): string =>
    [...placeholders.values()].reduce(
      (result, placeholder) => result.replaceAll(placeholder, '(as typed above)'),
      text,
    );

  return {
    prompt,
    hide: (text) => maskRecord(hideRepeats(text), known && { ...known, learn: () => {} }),
    reveal,
    pointBack,
  };
}

function outsidePlaceholders(text: string, change: (part: string) => string): string {
  return text
    .split(new RegExp(`(${PLACEHOLDER.source})`))
    .map((part, index) => (index % 2 === 0 ? change(part) : part))
    .join('');
}
