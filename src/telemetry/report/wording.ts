// How figures read, wherever they are shown. An estimate starts with "~".

export const UNKNOWN = 'unknown';
export const LIST_PRICE = '(list-price equivalent)';

export interface Line {
  label: string;
  value: string;
}

/** Groups digits by hand because the first use of Intl costs a command some 20 ms. */
export function count(value: number): string {
  return value.toFixed(0).replace(/\B(?=(\d{3})+$)/g, ',');
}

export function signed(value: number): string {
  return value > 0 ? `+${count(value)}` : count(value);
}

export function plural(value: number, noun: string): string {
  return `${count(value)} ${noun}${value === 1 ? '' : 's'}`;
}

export function dollars(value: number): string {
  if (value > 0 && value < 0.0001) return '<$0.0001';
  return `$${value.toFixed(value > 0 && value < 0.1 ? 4 : 2)}`;
}

export function duration(milliseconds: number): string {
  if (milliseconds < 1000) return `${count(milliseconds)} ms`;
  if (milliseconds < 60_000) return `${(milliseconds / 1000).toFixed(1)} s`;
  const seconds = Math.round(milliseconds / 1000);
  return `${count(Math.floor(seconds / 60))} min ${seconds % 60} s`;
}

/** A saving, which may be negative. */
export function tokensSaved(tokens: number): string {
  if (tokens === 0) return 'no change in tokens';
  return `~${plural(Math.abs(tokens), 'token')} ${tokens > 0 ? 'saved' : 'added'}`;
}

export function dollarsSaved(value: number): string {
  if (value === 0) return 'no change in cost';
  return `${Math.abs(value) < 0.0001 ? '' : '~'}${dollars(Math.abs(value))} ${value > 0 ? 'saved' : 'extra'}`;
}

export function joined(...parts: (string | false | null)[]): string {
  return parts.filter(Boolean).join(' · ');
}

/** The start of a text on one line, cut between whole characters. */
export function excerpt(text: string, length: number): string {
  const start = text.trimStart().slice(0, length * 4);
  const characters = [...start.replace(/\s+/g, ' ').trimEnd()];
  const whole = characters.length <= length && start.length < length * 4;
  return whole ? characters.join('') : `${characters.slice(0, length - 1).join('')}…`;
}
