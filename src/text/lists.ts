export function unique<Item>(items: Item[]): Item[] {
  return [...new Set(items)];
}

/** The parts that are there, as one line. */
export function joined(...parts: (string | false | null)[]): string {
  return parts.filter(Boolean).join(' · ');
}
