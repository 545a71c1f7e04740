import { redactSecrets, replaceSecrets } from '../../workspace/secrets';

/** The small model sees numbered placeholders, and the agent gets the real text back. */
export interface Mask {
  prompt: string;
  /** For any other text that the small model gets. */
  hide(text: string): string;
  reveal(text: string): string;
  /** Reveals a rewrite. Null if it lost a placeholder or made one up. */
  restore(rewrite: string): string | null;
}

const PLACEHOLDER = /\[SECRET_\d+\]/g;
/** A shorter value, such as `test`, is likely to be an ordinary word where it has no label. */
const DISTINCTIVE_LENGTH = 8;

export function maskSecrets(typed: string): Mask {
  const placeholders = new Map<string, string>();
  let count = 0;
  function placeholderFor(secret: string): string {
    let placeholder = placeholders.get(secret);
    while (!placeholder || typed.includes(placeholder)) placeholder = `[SECRET_${++count}]`;
    placeholders.set(secret, placeholder);
    return placeholder;
  }
  const labelled = replaceSecrets(typed, placeholderFor);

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

  function restore(rewrite: string): string | null {
    const [sent, returned] = [new Set(prompt.match(PLACEHOLDER)), new Set(rewrite.match(PLACEHOLDER))];
    if (sent.size !== returned.size || [...sent].some((placeholder) => !returned.has(placeholder))) return null;
    return reveal(rewrite);
  }

  return { prompt, hide: (text) => redactSecrets(hideRepeats(text)), reveal, restore };
}

function outsidePlaceholders(text: string, change: (part: string) => string): string {
  return text
    .split(new RegExp(`(${PLACEHOLDER.source})`))
    .map((part, index) => (index % 2 === 0 ? change(part) : part))
    .join('');
}
