const SHIPPING_CENTS = 499;
const DISCOUNT_PERCENT = { WELCOME10: 10, SPRING25: 25 };

export function subtotal(items) {
  return items.reduce((sum, { cents, quantity }) => sum + cents * quantity, 0);
}

export function total(items, code) {
  if (items.length === 0) return 0;
  const percent = DISCOUNT_PERCENT[code] ?? 0;
  return Math.round((subtotal(items) + SHIPPING_CENTS) * (1 - percent / 100));
}
