import { count } from './numbers';

export function unique<Item>(items: Item[]): Item[] {
  return [...new Set(items)];
}

/** The parts that are there, as one line. */
export function joined(...parts: (string | false | null)[]): string {
  return parts.filter(Boolean).join(' · ');
}

/** Such as "a, b and 3 more". */
export function someOf(names: string[], shown: number): string {
  const more = names.length > shown ? ` and ${count(names.length - shown)} more` : '';
  return names.slice(0, shown).join(', ') + more;
}
