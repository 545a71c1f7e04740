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

/** In cents, and with more digits only below a cent. */
export function dollars(value: number, digits = value > 0 && value < 0.01 ? 4 : 2): string {
  if (value > 0 && value < 0.0001) return '<$0.0001';
  return `$${value.toFixed(digits).replace(/\B(?=(\d{3})+\.)/g, ',')}`;
}
