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
