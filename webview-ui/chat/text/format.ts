const short = new Intl.NumberFormat('en-US', { notation: 'compact' });

export const compact = (amount: number): string => short.format(amount).replace('K', 'k');

export function splitPath(path: string): { name: string; folder: string } {
  const cut = path.lastIndexOf('/', path.length - 2);
  return { name: path.slice(cut + 1), folder: path.slice(0, Math.max(0, cut)) };
}
