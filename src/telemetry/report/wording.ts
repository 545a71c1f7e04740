// How figures read, wherever they are shown. An estimate starts with "~".
import { dollars, plural, signed } from '../../text/numbers';

export const UNKNOWN = 'unknown';
export const NOT_APPLICABLE = '–';
export const LIST_PRICE = '(list-price equivalent)';

export interface LabelledValue {
  label: string;
  value: string;
  /** The models that this line has no price for, so that a screen can offer to enter one. */
  unpricedModels?: string[];
}

/** An entry in an account: + is saved and - is added. */
export function signedAmount(value: number, unit: 'usd' | 'tokens', digits = 4): string {
  if (unit === 'tokens') return signed(value);
  const size = Number(Math.abs(value).toFixed(digits));
  return size === 0 ? '0' : `${value > 0 ? '+' : '-'}${dollars(size, digits)}`;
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
