const compactFormat = new Intl.NumberFormat('en-US', { notation: 'compact', maximumFractionDigits: 1 });

export const compact = (value: number): string => compactFormat.format(value);
export const percent = (part: number, whole: number): string => `${whole > 0 ? (Math.max(0, part) / whole) * 100 : 0}%`;
